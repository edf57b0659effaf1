import { namesakeEntry } from './namesakes.js';
import { ENTRIES } from './operators.js';

/** The operators that the sweep leaves out, by reason. */
const LEFT_OUT = {
  'no peer has it': `aminmax maskedScatter viewAsReal viewAsComplex narrow unfold asStrided istft
    batchedNms cdist indexFill uniqueConsecutive mode cummax cummin logcumsumexp cumulativeTrapezoid
    kaiserWindow lfilter resample melscaleFbanks`,
  'no peer has it for real input, other than as a copy or a view': 'conj real imag',
  'it is another form of one that is swept': `to contiguous copy broadcastTo split view unflatten
    broadcastTensors stdMean`,
  'its input is no array of random numbers': 'nms hannWindow',
  'its kind of work is in bench/workloads/linear-algebra.js': `cholesky choleskyEx choleskySolve lu
    luFactor luSolve qr svd svdvals eigh eigvalsh eig eigvals solve solveEx solveTriangular lstsq inv
    invEx pinv matrixRank det slogdet cond matrixExp matrixPower`,
  'its kind of work is in bench/workloads/layers.js': `conv1d conv2d conv3d convTranspose1d
    convTranspose2d maxPool1d maxPool2d maxPool3d avgPool1d avgPool2d avgPool3d adaptiveAvgPool1d
    adaptiveAvgPool2d adaptiveMaxPool2d linear scaledDotProductAttention gridSample batchNorm`,
  'it is made as layerNorm is, which is swept': 'instanceNorm groupNorm rmsNorm',
  'it is a few operators that are swept': `normalize cosineSimilarity embedding oneHot affineGrid
    pixelShuffle pixelUnshuffle`,
  'it is a sum or a norm, which are swept': 'trace matrixNorm vectorNorm',
  'it computes nothing': 'empty emptyLike',
  'its only peer, numpy-ts, gave twice the true counts': 'bincount',
  "numpy-ts does not give NumPy's results, and jax-js takes no complex array": 'hfft irfftn',
  'it has workloads in the main benchmark': 'complex fill interpolate fft ifft rfft irfft stft',
};

const LISTED = new Set([
  ...ENTRIES.map(({ name }) => name),
  ...Object.values(LEFT_OUT).flatMap((names) => names.split(/\s+/)),
]);

/** What the sweep runs: the listed entries, and one for each other elementwise operator. */
export function entriesFor(operators, peers) {
  const unlisted = operators.filter(({ name, elementwise }) => elementwise && !LISTED.has(name));
  return [...ENTRIES, ...unlisted.map((operator) => namesakeEntry(operator, peers))];
}

/** The names among `operators` that are neither swept nor left out for a reason. */
export function unaccounted(operators) {
  return operators
    .filter(({ name, elementwise }) => !elementwise && !LISTED.has(name))
    .map(({ name }) => name);
}
