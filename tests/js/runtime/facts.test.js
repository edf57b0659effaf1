// finfo, iinfo, resultType, canCast and broadcastShapes, against PyTorch's answers.
const { createRuntime } = require('oplane');
const facts = require('../../fixtures/dtype-facts/facts.json');
const { ALL } = require('../support/dtypes');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

test.each(Object.entries(facts.finfo))('finfo of %s', (dtype, expected) => {
  const bits = Number(expected.dtype.match(/\d+/));
  expect(op.finfo(dtype)).toEqual({ ...expected, bits });
});

test.each(Object.entries(facts.iinfo))('iinfo of %s', (dtype, expected) => {
  const { bits, min, max } = op.iinfo(dtype);
  expect([bits, min, max].map(String)).toEqual(expected);
  expect(typeof max).toBe(bits === 64 ? 'bigint' : 'number');
});

test('canCast', () => {
  const refused = ALL.flatMap((from) =>
    ALL.filter((to) => !op.canCast(from, to)).map((to) => [from, to]),
  );
  expect(refused.sort()).toEqual(facts.cannotCast.toSorted());
});

test.each(Object.entries(facts.resultType))('resultType of %s', (dtype, expected) => {
  const operandOf = (key) => {
    if (key.endsWith('[]')) return key.slice(0, -2);
    return ALL.includes(key) ? op.ones([], { dtype: key }) : JSON.parse(key);
  };
  for (const [key, result] of Object.entries(expected)) {
    const other = operandOf(key);
    const both = [op.resultType(dtype, other), op.resultType(other, op.ones([2], { dtype }))];
    expect([key, ...both]).toEqual([key, result, result]);
  }
});

test('resultType of several operands does not depend on their order', () => {
  const [half, double] = ['float16', 'float64'].map((dtype) => op.ones([], { dtype }));
  expect(op.resultType('int32', half, double)).toBe('float64');
  expect(op.resultType(double, 2 ** 40, 'int32', half)).toBe('float64');
  expect(op.resultType('uint64', 'int8', 'float16')).toBe('float16');
  expect(op.resultType(2n ** 40n, 'uint8', 'int8')).toBe('int16');
  expect([true, 1, 1.5].map((scalar) => op.resultType(scalar))).toEqual([
    'bool',
    'int64',
    'float32',
  ]);
});

test('broadcastShapes', () => {
  expect(op.broadcastShapes([[2, 1], [3], [4, 1, 1]])).toEqual([4, 2, 3]);
  expect(op.broadcastShapes([1, [0, 1], 5])).toEqual([0, 5]);
  expect(op.broadcastShapes([[60000, 1], [60000]])).toEqual([60000, 60000]);
  expect(op.broadcastShapes([])).toEqual([]);
});

test('they can be asked inside a plan, and add nothing to it', () => {
  const plan = op.plan(
    (x) =>
      x
        .to(op.resultType(x, 1.5))
        .expand(op.broadcastShapes([x.shape, [2, 1]]))
        .neg(),
    [op.tensor([1, 2], { dtype: 'int8' })],
  );
  expect(plan.steps.flatMap(({ ops }) => ops)).not.toContain('add');
  expect(plan.run().toArray()).toEqual([
    [-1, -2],
    [-1, -2],
  ]);
});

test.each([
  [() => op.finfo('int8'), /^finfo: 'dtype' is "int8"; expected one of .*float32/],
  [() => op.iinfo('bool'), /^iinfo: 'dtype' is "bool"/],
  [() => op.canCast('int8', 'real'), /^canCast: 'to' is "real"/],
  [() => op.resultType(), /^resultType: .*at least one/],
  [() => op.resultType('single'), /^resultType: .*single/],
  [() => op.resultType('int8', {}), /^resultType: 'operands' is an Object/],
  [() => op.broadcastShapes([[2], [3]]), /^broadcastShapes: .*\[2\].*\[3\].*do not broadcast/],
  [() => op.broadcastShapes([[-1]]), /^broadcastShapes: .*-1/],
  [() => op.broadcastShapes(3), /^broadcastShapes: 'shapes' is 3/],
])('%s is refused', (call, message) => {
  const before = op.memory().tensors;
  expect(call).toThrow(message);
  expect(op.memory().tensors).toBe(before);
});
