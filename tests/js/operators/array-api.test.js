// Every function of the Python Array API (2025.12) has a call here that gives its results.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { createRuntime, Tensor } = require('oplane');
const calls = require('../../fixtures/array-api/calls.json');

let op;
beforeAll(async () => {
  op = await createRuntime({ defaultDtype: 'float64' });
});

const limits = ({ bits, min, max }) => [bits, min, max];
const everyDim = (x) => [...x.shape.keys()];

/** The functions that are not the operator of the same name, with the same arguments. */
const SPELLED_OUT = {
  asarray: (values) => op.tensor(values),
  from_dlpack: (x) => op.tensor(x.toTypedArray(), { shape: x.shape }),
  empty: (shape) => op.empty(shape).fill_(0),
  empty_like: (x) => op.emptyLike(x).fill_(0),
  meshgrid: (...vectors) => op.meshgrid(vectors, { indexing: 'xy' }),
  astype: (x, dtype) => x.to(dtype),
  broadcast_arrays: (...tensors) => op.broadcastTensors(tensors),
  broadcast_shapes: (...shapes) => op.broadcastShapes(shapes),
  finfo: (dtype) => limits(op.finfo(dtype)),
  iinfo: (dtype) => limits(op.iinfo(dtype)),
  isdtype: (dtype) => dtype.includes('float'),
  bitwise_invert: (x) => x.bitwiseNot(),
  clip: (x, min, max) => x.clamp({ min, max }),
  divide: (x, y) => x.div(y),
  equal: (x, y) => x.eq(y),
  not_equal: (x, y) => x.ne(y),
  greater: (x, y) => x.gt(y),
  greater_equal: (x, y) => x.ge(y),
  less: (x, y) => x.lt(y),
  less_equal: (x, y) => x.le(y),
  multiply: (x, y) => x.mul(y),
  subtract: (x, y) => x.sub(y),
  negative: (x) => x.neg(),
  positive: (x) => x.clone(),
  take: (x, indices) => x.indexSelect(0, indices),
  take_along_axis: (x, indices) => x.takeAlongDim(indices, { dim: -1 }),
  matrix_transpose: (x) => x.mT,
  concat: (tensors) => op.cat(tensors),
  expand_dims: (x, dim) => x.unsqueeze(dim),
  flip: (x) => x.flip(everyDim(x)),
  moveaxis: (x, source, destination) => x.movedim(source, destination),
  permute_dims: (x, dims) => x.permute(dims),
  repeat: (x, repeats) => x.repeatInterleave(repeats),
  unstack: (x) => x.unbind(),
  nonzero: (x) => x.nonzero().unbind({ dim: 1 }),
  unique_all(x) {
    const all = { returnIndex: true, returnInverse: true, returnCounts: true };
    const { values, indices, inverseIndices, counts } = x.unique(all);
    return [values, indices, inverseIndices, counts];
  },
  unique_counts: (x) => x.unique({ returnCounts: true }),
  unique_inverse: (x) => x.unique({ returnInverse: true }),
  unique_values: (x) => x.unique(),
  sort: (x) => x.sort().values,
  cumulative_sum: (x) => x.cumsum(0),
  cumulative_prod: (x) => x.cumprod(0),
  max: (x) => x.amax(),
  min: (x) => x.amin(),
  std: (x) => x.std({ correction: 0 }),
  var: (x) => x.var({ correction: 0 }),
  'linalg.diagonal': (x) => x.diagonal({ dim1: -2, dim2: -1 }),
  'linalg.matrix_transpose': (x) => x.mT,
};
// These differ here only so that their results can be compared.
const ADAPTED = ['empty', 'empty_like', 'finfo', 'iinfo'];

// The standard leaves the signs of these vectors open, and the order of these values.
const UNSIGNED = /^linalg\.(eig|eigh|qr|svd)$/;
const UNORDERED = /^(linalg\.eig(vals)?|unique_values)$/;

function namesake(name) {
  const bare = name.replace(/.*\./, '');
  return op[bare.replace(/_(.)/g, (_, letter) => letter.toUpperCase())];
}

function toArgument(value) {
  if (Array.isArray(value)) return value.map(toArgument);
  if (!value.dtype) return value;
  const { dtype, shape, data } = value;
  if (dtype !== 'complex128') return op.tensor(data, { dtype, shape });
  return op.tensor(data, { shape: [...shape, 2] }).viewAsComplex();
}

/** In the fixture's form. */
function plain(value) {
  if (!(value instanceof Tensor)) {
    return typeof value === 'object' ? Object.values(value).map(plain) : value;
  }
  const { dtype, shape } = value;
  return { dtype, shape: [...shape], data: Array.from(value.toTypedArray(), Number) };
}

function comparable(name, value, wrap = (number) => number) {
  if (Array.isArray(value)) return value.map((item) => comparable(name, item, wrap));
  if (!value.dtype) return value;
  const data = value.data.map(UNSIGNED.test(name) ? Math.abs : Number);
  if (UNORDERED.test(name)) data.sort((a, b) => a - b);
  return { ...value, data: data.map(wrap) };
}

test('the fixture has all 174 functions', () => {
  expect(Object.keys(calls)).toHaveLength(174);
});

test.each(Object.entries(calls))('%s', (name, { args, result }) => {
  const got = op.scope(() => plain((SPELLED_OUT[name] ?? namesake(name))(...toArgument(args))));
  const close = (number) => expect.closeTo(number, 12);
  expect(comparable(name, got)).toEqual(comparable(name, result, close));
});

test('the manual lists every function that is spelled differently', () => {
  const manual = readFileSync(join(__dirname, '../../../docs/migrating.md'), 'utf8');
  const isListed = (name) => ADAPTED.includes(name) || manual.includes(`xp.${name}(`);
  expect(Object.keys(SPELLED_OUT).filter((name) => !isListed(name))).toEqual([]);
});
