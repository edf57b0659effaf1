// Composite shapes and indexing: shorthands, views, late sizes, and what they refuse.
const { createRuntime } = require('oplane');
const { expectRefusal, iota } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

const ints = (values) => op.tensor(values, { dtype: 'int32' });

/** What `body` gives in a plan, as arrays. */
function planned(body, ...inputs) {
  const plan = op.plan(body, inputs);
  try {
    return plan.run().map((each) => each.toArray());
  } finally {
    plan.dispose();
  }
}

describe('repeatInterleave finds its own outputSize', () => {
  test.each([
    ['an array', () => [2, 0, 1], [0, 0, 2]],
    ['a typed array', () => BigInt64Array.of(2n, 0n, 1n), [0, 0, 2]],
    ['a tensor', () => ints([2, 0, 1]), [0, 0, 2]],
    ['zeros', () => [0, 0, 0], []],
    ['an array of one', () => [2], [0, 0, 1, 1, 2, 2]],
    ['a tensor of rank 0', () => ints(2), [0, 0, 1, 1, 2, 2]],
  ])('for %s', (_, repeats, expected) => {
    const x = iota(op, [3]);
    expect(x.repeatInterleave(repeats()).toArray()).toEqual(expected);
    expect(op.repeatInterleave(x, repeats(), { dim: 0 }).toArray()).toEqual(expected);
  });

  test('in a plan, for an array but not for a tensor', () => {
    const x = iota(op, [2]);
    expect(planned((y) => [y.repeatInterleave([1, 2])], x)).toEqual([[0, 1, 1]]);
    const call = () => planned((y, n) => [y.repeatInterleave(n)], x, ints([1, 2]));
    expect(call).toThrow("'outputSize' is missing");
  });
});

test('plain arrays serve as indices, and negative ones count from the end', () => {
  const x = iota(op, [2, 3]);
  expect(x.take([[-1], [1]]).toArray()).toEqual([[5], [1]]);
  expect(x.takeAlongDim([[-1, 0]], { dim: 1 }).toArray()).toEqual([
    [2, 0],
    [5, 3],
  ]);
  expect(x.clone().indexFill_(1, [-1, 0], 9).toArray()).toEqual([
    [9, 1, 9],
    [9, 4, 9],
  ]);
});

test('indexFill takes any value of uint64', () => {
  const filled = op.zeros([2], { dtype: 'uint64' }).indexFill(0, [1], 2n ** 64n - 1n);
  expect(filled.toArray()).toEqual([0n, 2n ** 64n - 1n]);
});

test('a mean of bytes divides by counts that a byte cannot hold', () => {
  const src = op.zeros([256], { dtype: 'uint8' }).indexFill_(0, [0], 255);
  const index = op.zeros([256], { dtype: 'int32' });
  const zero = op.zeros([1], { dtype: 'uint8' });
  expect(zero.scatterReduce(0, index, src, 'mean').toArray()).toEqual([0]);
});

test.each([
  ['chunk', (x) => x.chunk(2)[0]],
  ['tensorSplit', (x) => x.tensorSplit([1])[0]],
  ['unbind', (x) => x.unbind()[0]],
  ['unflatten', (x) => x.unflatten(0, [2, -1])],
  ['meshgrid', (x) => op.meshgrid([x, x])[1]],
  ['broadcastTensors', (x) => op.broadcastTensors([x, op.ones([2, 1])])[0]],
])('%s gives views', (_, viewOf) => {
  const x = op.zeros([4]);
  const view = viewOf(x);
  x.fill_(1);
  expect(view.amin().item()).toBe(1);
});

test('unbind of nothing gives no views', () => {
  expect(op.zeros([0, 2]).unbind()).toHaveLength(0);
});

test('coordinates found while a plan runs can be taken apart and put together', () => {
  const mask = ints([
    [0, 1, 0],
    [0, 0, 1],
  ]);
  const swapped = (m) => [op.columnStack(m.nonzero().unbind({ dim: 1 }).toReversed())];
  expect(planned(swapped, mask)).toEqual([
    [
      [1n, 0n],
      [2n, 1n],
    ],
  ]);
  expect(() => planned((m) => m.nonzero().unbind(), mask)).toThrow('known only when the plan runs');
});

test('unique gives first indices among a number of elements found while a plan runs', () => {
  const firsts = (x) => [x.maskedSelect(x.gt(0)).unique({ returnIndex: true }).indices];
  expect(planned(firsts, ints([0, 7, 7, 0, 3, 9, 3]))).toEqual([[2n, 0n, 3n]]);
});

test('uniqueConsecutive writes to the start of an out with room for every element', () => {
  const out = { values: op.zeros([4]), counts: op.zeros([4], { dtype: 'int64' }) };
  const { values, counts } = op.uniqueConsecutive(ints([5, 5, 5, 2]), { returnCounts: true, out });
  expect([values.toArray(), counts.toArray()]).toEqual([
    [5, 2],
    [3n, 1n],
  ]);
  expect(out.values.toArray()).toEqual([5, 2, 0, 0]);
});

test('logspace gives whole powers exactly, and takes huge exponents', () => {
  const powers = Array.from({ length: 16 }, (_, i) => Number(`1e${i}`));
  expect(op.logspace(0, 15, 16, { dtype: 'float64' }).toArray()).toEqual(powers);
  expect(op.logspace(0, 15, 16, { dtype: 'int64' }).toNumbers()).toEqual(powers);
  expect(op.logspace(-1e308, 1e308, 5).toArray()).toEqual([0, 0, 1, Infinity, Infinity]);
});

test.each([
  ['SHAPE_MISMATCH', "'sizes' is [2, 2]", (x) => x.unflatten(0, [2, 2])],
  ['INVALID_ARGUMENT', "'sizes' is [-1, -1]", (x) => x.unflatten(0, [-1, -1])],
  ['INVALID_ARGUMENT', "'sizes' is empty", (x) => x.unflatten(0, [])],
  ['INVALID_ARGUMENT', "'repeats' is [2]", (x) => x.unsqueeze(0).repeat([2])],
  ['INVALID_ARGUMENT', "'chunks' is 0", (x) => x.chunk(0)],
  ['INVALID_ARGUMENT', "'dims' is [0]", (x) => x.unsqueeze(0).rot90({ dims: [0] })],
  ['INDEX_OUT_OF_RANGE', "'dims' is 2", (x) => x.unsqueeze(0).rot90({ dims: [0, 2] })],
  ['INVALID_ARGUMENT', "'dim1' and 'dim2'", (x) => x.diagEmbed({ dim1: 1 })],
  ['SHAPE_MISMATCH', "'tensors' has shape [1, 3]", (x) => op.meshgrid([x.unsqueeze(0)])],
  ['INDEX_OUT_OF_RANGE', "'index' holds -4; expected -3", (x) => x.take([-4])],
  ['INDEX_OUT_OF_RANGE', "'indices' holds -4; expected -3", (x) => x.takeAlongDim([-4])],
  ['INDEX_OUT_OF_RANGE', "'index' holds 3", (x) => x.indexFill(0, [3], 1)],
  ['INDEX_OUT_OF_RANGE', "'index' holds -1", (x) => x.indexAdd(0, [0, 1, -1], x)],
  ['SHAPE_MISMATCH', "'source' [3]", (x) => x.indexCopy(0, [0], x)],
  [
    'UNSUPPORTED_DTYPE',
    "'alpha' is",
    (x) => x.to('int32').indexAdd(0, [0], ints([1]), { alpha: 0.5 }),
  ],
  ['UNSUPPORTED_DTYPE', "'value' is", (x) => x.indexFill(0, [0], x.sum().to('complex64'))],
  ['INVALID_ARGUMENT', "'repeats' holds -1", (x) => x.repeatInterleave([1, -1, 0])],
  ['INVALID_ARGUMENT', "'repeats' holds 0.25", (x) => x.repeatInterleave([1, 0.25, 0])],
  ['INVALID_ARGUMENT', "'repeats' is", (x) => x.repeatInterleave(2 ** 31)],
  ['INVALID_ARGUMENT', "'repeats' has", (x) => x.repeatInterleave([1, 1, 0], { outputSize: 3 })],
  ['UNSUPPORTED_DTYPE', "'repeats' is float32", (x) => x.repeatInterleave(op.ones([1]))],
  ['SHAPE_MISMATCH', "'repeats' [1, 1]", (x) => x.repeatInterleave([[2]])],
  ['SHAPE_MISMATCH', "'boundaries' has shape [1, 3]", (x) => op.bucketize(x, x.unsqueeze(0))],
])('%s: %s', (code, words, call) => {
  const x = iota(op, [3]);
  expect(expectRefusal(op, code, () => op.scope(() => call(x))).message).toContain(words);
});
