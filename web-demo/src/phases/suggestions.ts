// Arguments with which each operator works when it is first picked.
import type { OperatorInfo, ParameterInfo } from 'oplane';
import { type Call, isTensor } from './setup.ts';

const tensor = (dtype: string, shape = '256,256', layout = 'contiguous') =>
  `${dtype}:${shape}:${layout}`;
const DEFINITE = tensor('float32', '256,256', 'definite');
const floats = (shape: string) => tensor('float32', shape);
const IMAGES = { input: floats('1,16,64,64') };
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
  luSolve: { input: DEFINITE, pivots: tensor('int32', '256', 'positions') },
  solveTriangular: { input: DEFINITE, isUpper: 'true' },
  clamp: { min: '0.25', max: '0.75' },
  dot: { input: tensor('float32', '65536'), other: tensor('float32', '65536') },
  expand: { shape: '4, 256, 256' },
  broadcastTo: { shape: '4, 256, 256' },
  index: { index: '::-1, 0:3' },
  indexPut: { index: '::2, 0:3', values: tensor('float32', '3') },
  indexSelect: { index: tensor('int32', '64') },
  interpolate: { input: tensor('float32', '1,3,128,128'), scaleFactor: '2', mode: 'bilinear' },
  istft: { input: tensor('complex64', '257,128'), nFft: '512' },
  permute: { dims: '1, 0' },
  quantile: { q: '0.5' },
  reshape: { shape: '-1, 64' },
  stft: { input: tensor('float32', '65536'), nFft: '512' },
  view: { shapeOrDtype: '-1, 64' },
  viewAsComplex: { input: tensor('float32', '256,256,2') },
  viewAsReal: { input: tensor('complex64') },
  imag: { input: tensor('complex64') },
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

function suggest(operator: OperatorInfo, parameter: ParameterInfo): string {
  const { name, type, optional } = parameter;
  const particular = BY_OPERATOR[operator.name]?.[name];
  if (particular !== undefined) return particular;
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
