// Arguments with which each operator works when it is first picked.
import type { OperatorInfo, ParameterInfo } from 'oplane';
import { type Call, isTensor } from './setup.ts';

const tensor = (dtype: string, shape = '256,256', layout = 'contiguous') =>
  `${dtype}:${shape}:${layout}`;
const DEFINITE = tensor('float32', '256,256', 'definite');
const floats = (shape: string) => tensor('float32', shape);
const IMAGES = { input: floats('1,16,64,64') };
const VECTOR = floats('256');
const SIGNAL = floats('65536');
const POSITIONS = tensor('int32', '256', 'positions');
const SORTED = tensor('float32', '256', 'sorted');
const INDICES = tensor('int32', '64');
const COLUMNS = { index: INDICES, source: floats('256,64') };
const FILTERED = { x: SIGNAL, y: floats('64') };
const SPECTRUM = { input: tensor('complex64', '256,129') };
const TOKENS = floats('4,256,32');

/** The convolutions and pools, for 1 to 3 dimensions. */
function windowed(sizes: string, i: number): [string, Record<string, string>][] {
  const input = floats(`1,16,${sizes}`);
  const filters = { input, weight: floats(`16,16${',3'.repeat(i + 1)}`) };
  const pool = { input, kernelSize: '2' };
  const kinds = { conv: filters, convTranspose: filters, maxPool: pool, avgPool: pool };
  return Object.entries({ ...kinds, adaptiveAvgPool: { input }, adaptiveMaxPool: { input } }).map(
    ([kind, args]) => [`${kind}${i + 1}d`, args],
  );
}

const BY_OPERATOR: Record<string, Record<string, string>> = {
  ...Object.fromEntries(['4096', '64,64', '16,16,16'].flatMap(windowed)),
  batchNorm: { ...IMAGES, runningMean: floats('16'), runningVar: floats('16') },
  groupNorm: IMAGES,
  instanceNorm: IMAGES,
  prelu: { ...IMAGES, weight: floats('16') },
  pixelShuffle: { ...IMAGES, upscaleFactor: '2' },
  pixelUnshuffle: { ...IMAGES, downscaleFactor: '2' },
  gridSample: { ...IMAGES, grid: floats('1,64,64,2') },
  affineGrid: { theta: floats('1,2,3'), size: '1, 3, 128, 128' },
  embedding: { input: tensor('int32', '256') },
  oneHot: { numClasses: '10' },
  scaledDotProductAttention: { query: TOKENS, key: TOKENS, value: TOKENS },
  arange: { end: '1000' },
  asStrided: { shape: '128, 128', strides: '1, 256' },
  bincount: { input: tensor('int32', '65536') },
  cholesky: { input: DEFINITE },
  choleskyEx: { input: DEFINITE },
  choleskySolve: { factor: DEFINITE },
  luSolve: { input: DEFINITE, pivots: POSITIONS },
  solveTriangular: { input: DEFINITE, isUpper: 'true' },
  clamp: { min: '0.25', max: '0.75' },
  dot: { input: SIGNAL, other: SIGNAL },
  expand: { shape: '4, 256, 256' },
  broadcastTo: { shape: '4, 256, 256' },
  index: { index: '::-1, 0:3' },
  indexPut: { index: '::2, 0:3', values: tensor('float32', '3') },
  indexSelect: { index: INDICES },
  interpolate: { input: tensor('float32', '1,3,128,128'), scaleFactor: '2', mode: 'bilinear' },
  istft: { input: tensor('complex64', '257,128'), nFft: '512' },
  permute: { dims: '1, 0' },
  quantile: { q: '0.5' },
  reshape: { shape: '-1, 64' },
  stft: { input: SIGNAL, nFft: '512' },
  view: { shapeOrDtype: '-1, 64' },
  viewAsComplex: { input: tensor('float32', '256,256,2') },
  viewAsReal: { input: tensor('complex64') },
  imag: { input: tensor('complex64') },
  acosh: { input: tensor('float32', '256,256', 'positions') },
  bmm: { input: floats('8,64,64'), mat2: floats('8,64,64') },
  bucketize: { boundaries: SORTED },
  convolve: FILTERED,
  cross: { input: floats('4096,3'), other: floats('4096,3') },
  det: { input: floats('256,4,4') },
  diagEmbed: { input: VECTOR },
  eig: { input: floats('64,64') },
  eigvals: { input: floats('64,64') },
  einsum: { equation: 'ij,jk->ik' },
  fftconvolve: FILTERED,
  histogram: { bins: '10' },
  histogramdd: { input: floats('4096,2'), bins: '8, 8' },
  indexAdd: COLUMNS,
  indexCopy: COLUMNS,
  indexFill: { index: INDICES },
  interp: { xp: SORTED, fp: VECTOR },
  irfft: SPECTRUM,
  irfft2: SPECTRUM,
  irfftn: SPECTRUM,
  isin: { elements: tensor('int32'), testElements: tensor('int32', '4') },
  kron: { input: floats('16,16'), other: floats('16,16') },
  ldexp: { other: tensor('int32') },
  lfilter: { waveform: floats('16,4096'), aCoeffs: '1, -0.9', bCoeffs: '0.1, 0' },
  linspace: { end: '1' },
  logspace: { end: '3' },
  matrixExp: { input: floats('256,4,4') },
  melscaleFbanks: { nFreqs: '257', fMin: '0', fMax: '8000', nMels: '40', sampleRate: '16000' },
  meshgrid: { tensors: VECTOR },
  mv: { vec: VECTOR },
  nanquantile: { q: '0.5' },
  outer: { input: VECTOR, vec2: VECTOR },
  repeat: { repeats: '2, 2' },
  repeatInterleave: { repeats: '2' },
  resample: { waveform: SIGNAL, origFreq: '48000', newFreq: '16000' },
  scatterReduce: { reduce: 'sum' },
  searchsorted: { sortedSequence: SORTED },
  takeAlongDim: { indices: tensor('int32'), dim: '1' },
  unflatten: { sizes: '16, 16' },
};

const BY_PARAMETER: Record<string, string> = {
  boxes: tensor('float32', '1000,4'),
  condition: tensor('bool'),
  destination: '1',
  dim: '1',
  dim0: '0',
  dim1: '1',
  dims: '1',
  dtype: 'float16',
  high: '100',
  idxs: tensor('int32', '1000'),
  mask: tensor('bool'),
  normalizedShape: '256',
  pad: '2, 2',
  scores: tensor('float32', '1000'),
  shape: '256, 256',
  start: '0',
  steps: '1000',
  value: '7',
  windowLength: '1024',
};

export function suggest(operator: OperatorInfo, parameter: ParameterInfo): string {
  const { name, type, optional } = parameter;
  const particular = BY_OPERATOR[operator.name]?.[name];
  if (particular !== undefined) return particular;
  // With a seed, the copied code gives the same values. The inputs use the lowest ones.
  if (name === 'seed') return '42';
  if (optional) return '';
  if (name in BY_PARAMETER) return BY_PARAMETER[name];
  if (!isTensor(parameter)) return name === 'source' ? '0' : type === 'Float' ? '0.5' : '8';
  const isInteger = name === 'index' || !operator.dtypes.includes('float32');
  return tensor(isInteger ? 'int32' : 'float32');
}

/** The text of an argument: the visitor's, or else the suggested one. */
export function argumentOf(call: Call, operator: OperatorInfo, parameter: ParameterInfo): string {
  return call.args[parameter.name] ?? suggest(operator, parameter);
}
