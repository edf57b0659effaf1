import { ENTRIES } from './operators.js';

/** The operators that the sweep leaves out, by reason. */
const LEFT_OUT = {
  'no peer has it': `addcmul lerp frac lgamma polar aminmax maskedScatter viewAsReal viewAsComplex
    narrow unfold asStrided istft batchedNms`,
  'no peer has it for real input, other than as a copy or a view': 'conj real imag',
  'it is another form of one that is swept': 'to contiguous copy broadcastTo split bucketize',
  'its input is no array of random numbers': 'nms hannWindow',
  'it computes nothing': 'empty',
  'its only peer, numpy-ts, gave twice the true counts': 'bincount',
  'it has workloads in the main benchmark': 'complex fill interpolate fft ifft rfft irfft stft',
};

/** The names among `operators` that are neither swept nor left out for a reason. */
export function unaccounted(operators) {
  const known = new Set([
    ...ENTRIES.map(({ name }) => name),
    ...Object.values(LEFT_OUT).flatMap((names) => names.split(/\s+/)),
  ]);
  return operators.map(({ name }) => name).filter((name) => !known.has(name));
}
