// Tensors whose length is found while a plan runs, as operands in that plan.
const { createRuntime } = require('oplane');
const { expectRefusal, iota } = require('../support/runtime');

let op;
let x;
let mask;
beforeAll(async () => {
  op = await createRuntime();
  x = iota(op, [5], 'int32');
  mask = op.tensor([false, true, true, false, true]);
});

const afterSelecting = (fn) => op.plan((t, keep) => fn(t.maskedSelect(keep)), [x, mask]);
const ints = (values) => op.tensor(values, { dtype: 'int32' });

test.each([
  ['a scalar', (s) => s.bitwiseOr(8), [9, 10, 12]],
  ['itself', (s) => s.bitwiseOr(s.bitwiseOr(1)), [1, 3, 5]],
  ['size 1', (s) => s.bitwiseOr(ints([8])), [9, 10, 12]],
  [
    'a column',
    (s) => s.bitwiseOr(ints([[0], [8]])),
    [
      [1, 2, 4],
      [9, 10, 12],
    ],
  ],
  [
    'a row',
    (s) => s.reshape([-1, 1]).bitwiseOr(ints([0, 8])),
    [
      [1, 9],
      [2, 10],
      [4, 12],
    ],
  ],
  ['an in-place operator', (s) => s.bitwiseOr_(8), [9, 10, 12]],
  ['a fill', (s) => s.fill_(7), [7, 7, 7]],
  ['a cast', (s) => s.to('int64'), [1n, 2n, 4n]],
  [
    'a view',
    (s) => s.index('None, :').expand([2, -1]).transpose(0, 1),
    [
      [1, 1],
      [2, 2],
      [4, 4],
    ],
  ],
  ['another selection', (s) => s.maskedSelect(true), [1, 2, 4]],
])('a late length works with %s', (_, fn, expected) => {
  expect(afterSelecting(fn).run().toArray()).toEqual(expected);
});

test.each([
  ['its capacity', 'SHAPE_MISMATCH', (s) => s.bitwiseOr(x)],
  ['a fixed target', 'SHAPE_MISMATCH', (s) => x.clone().copy_(s)],
  ['a fixed in-place input', 'SHAPE_MISMATCH', (s) => ints([0]).bitwiseOr_(s)],
  ['a second late dimension', 'SHAPE_MISMATCH', (s) => s.bitwiseOr(s.unsqueeze(1))],
  ['a reshape to its capacity', 'INVALID_ARGUMENT', (s) => s.reshape([5])],
  ['an expansion to its capacity', 'INVALID_ARGUMENT', (s) => s.expand([5])],
  ['a slice', 'INVALID_ARGUMENT', (s) => s.slice(0, 0, 2)],
  ['an index', 'INVALID_ARGUMENT', (s) => s.index('-1')],
  ['a flip', 'INVALID_ARGUMENT', (s) => s.flip([0])],
  ['a squeeze', 'INVALID_ARGUMENT', (s) => s.squeeze()],
  ['new strides', 'INVALID_ARGUMENT', (s) => s.asStrided([2], [1])],
])('a late length is refused with %s', (_, code, fn) => {
  expectRefusal(op, code, () => afterSelecting(fn));
});

test.each([
  ['a new result', (a, b) => a.bitwiseOr(b)],
  ['an in-place one', (a, b) => a.bitwiseOr_(b)],
])('two late lengths are compared on every run, for %s', (_, combine) => {
  const [y, other] = [ints([8, 16, 32]), op.tensor([true, true, true])];
  const plan = afterSelecting((s) => combine(s, y.maskedSelect(other)));
  expect(plan.run().toArray()).toEqual([9, 18, 36]);
  other.index('0').fill_(false);
  expectRefusal(op, 'SHAPE_MISMATCH', () => plan.run());
  other.index('1').fill_(false);
  expect(plan.run().toArray()).toEqual([33, 34, 36]);
});

describe('a late length of 1', () => {
  const one = () => ints([8, 16]).maskedSelect(op.tensor([false, true]));
  const none = () => x.maskedSelect(false);

  test.each([
    ['a longer one than its capacity', (s) => one().add(s), [17, 18, 20]],
    ['a length of 0', () => one().add(none()), []],
    ['two others', (s) => op.where(s.gt(1), one(), x.maskedSelect(mask)), [1, 16, 16]],
    ['a target', (s) => s.copy_(one()), [16, 16, 16]],
    [
      'the rows of a matrix',
      (s) => one().mul(s.mul(ints([[1], [-1]]))),
      [
        [16, 32, 64],
        [-16, -32, -64],
      ],
    ],
  ])('broadcasts to %s', (_, fn, expected) => {
    expect(afterSelecting(fn).run().toArray()).toEqual(expected);
  });

  test('is too short a target for a longer one', () => {
    const plan = afterSelecting((s) => one().add_(s));
    expectRefusal(op, 'SHAPE_MISMATCH', () => plan.run());
  });
});

test('a copy of small transposed planes stops at the late length', () => {
  const planes = iota(op, [5, 2, 3], 'int32');
  const turned = (rows) => planes.indexSelect(0, rows).transpose(1, 2);
  expect(afterSelecting(turned).run().toArray()).toEqual(turned(ints([1, 2, 4])).toArray());
});
