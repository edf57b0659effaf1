// The statistical bounds are about five standard deviations, so a sound generator passes any seed.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

const N = 2 ** 15;
const FLOATS = ['float16', 'bfloat16', 'float32', 'float64'];

/** Asserts that the `outcomes` occur as often as their `chances` say, and no others do. */
function expectShares(outcomes, chances) {
  const tally = {};
  for (const outcome of outcomes) tally[outcome] = (tally[outcome] ?? 0) + 1;
  expect(Object.keys(tally).sort()).toEqual(Object.keys(chances).sort());
  for (const [outcome, p] of Object.entries(chances)) {
    const deviation = Math.sqrt(outcomes.length * p * (1 - p));
    expect(Math.abs(tally[outcome] - outcomes.length * p)).toBeLessThanOrEqual(5 * deviation);
  }
}

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  const doubles = (values) => op.tensor(values, { dtype: 'float64' });

  test.each([
    ['randperm', (_, options) => op.randperm(99, options)],
    ['bernoulli', (x, options) => x.bernoulli(options)],
    ['normal', (x, options) => op.normal(x, x, options)],
    ['multinomial', (x, options) => x.multinomial(5, options)],
    ['multinomial again', (x, options) => x.multinomial(50, { replacement: true, ...options })],
  ])('%s depends only on the seed, in any layout, plan or out', (_, draw) => {
    const x = op.rand([9, 11], { seed: 9 });
    const first = draw(x, { seed: 1 });
    const expected = first.toArray();
    expect(draw(x.T.contiguous().T, { seed: 1 }).toArray()).toEqual(expected);
    expect(draw(x, { seed: 2 }).toArray()).not.toEqual(expected);
    const out = op.emptyLike(first).flip([0]);
    expect(draw(x, { seed: 1, out }).toArray()).toEqual(expected);

    const seed = op.tensor(0n);
    const seeded = op.plan(() => draw(x, { seed }));
    seed.fill_(1);
    expect(seeded.run().toArray()).toEqual(expected);
    const fresh = op.plan(() => draw(x, {}));
    expect(fresh.run().toArray()).not.toEqual(fresh.run().toArray());
  });

  test('randperm gives each integer once', () => {
    for (const [n, dtype] of [[0], [1], [N], [256, 'uint8'], [2049, 'float16']]) {
      const order = op.randperm(n, { seed: 1, dtype });
      expect(order.dtype).toBe(dtype ?? 'int64');
      expect(order.toNumbers().sort((a, b) => a - b)).toEqual([...Array(n).keys()]);
    }
  });

  test('randperm gives each order as often', () => {
    const orders = Array.from({ length: 3000 }, (_, seed) =>
      op.scope(() => op.randperm(3, { seed }).toNumbers().join('')),
    );
    const all = ['012', '021', '102', '120', '201', '210'];
    expectShares(orders, Object.fromEntries(all.map((order) => [order, 1 / 6])));
  });

  test.each(FLOATS)('bernoulli gives ones as often as %s says', (dtype) => {
    const chances = [0, 2 ** -9, 0.25, 0.875, 1];
    const drawn = op.tensor(chances, { dtype }).expand([N, 5]).bernoulli({ seed: 1 });
    expect(drawn.dtype).toBe(dtype);
    drawn.T.toArray().forEach((column, i) => {
      const p = chances[i];
      expectShares(column, { ...(p < 1 && { 0: 1 - p }), ...(p > 0 && { 1: p }) });
    });
  });

  test.each(FLOATS)('normal shifts and scales randn in %s', (dtype) => {
    const [mean, std] = [op.tensor([[-3], [40]], { dtype }), op.tensor([0, 0.5, 2], { dtype })];
    const noise = op.randn([2, 3], { seed: 1, dtype: dtype === 'float64' ? dtype : 'float32' });
    const expected = noise.mul(std).add(mean).to(dtype);
    expect(op.normal(mean, std, { seed: 1 }).equal(expected)).toBe(true);
  });

  test('normal of two numbers has their mean and deviation', () => {
    const x = op.normal(5, 3, [N], { seed: 1 });
    expect([x.dtype, x.shape]).toEqual(['float32', [N]]);
    expect(Math.abs(x.mean().item() - 5)).toBeLessThan((5 * 3) / Math.sqrt(N));
    expect(Math.abs(x.std().item() - 3)).toBeLessThan((5 * 3) / Math.sqrt(2 * N));
  });

  test.each([5e-324, 1, 3e307])('multinomial follows weights of size %d', (size) => {
    const weights = doubles([0, 1, 0, 2, 5, 0].map((weight) => weight * size));
    const drawn = weights.multinomial(N, { replacement: true, seed: 1 });
    expect([drawn.dtype, drawn.shape]).toEqual(['int64', [N]]);
    expectShares(drawn.toNumbers(), { 1: 1 / 8, 3: 2 / 8, 4: 5 / 8 });

    const pairs = weights.expand([N, 6]).multinomial(2, { seed: 1 }).toNumbers();
    expectShares(
      pairs.map((pair) => pair.join('')),
      { 13: 2 / 56, 14: 5 / 56, 31: 2 / 48, 34: 10 / 48, 41: 5 / 24, 43: 10 / 24 },
    );
  });

  test('multinomial takes the least weight before one of 0', () => {
    const rows = doubles([0, 1e300, 0, 1e-300]).expand([50, 4]);
    expect(rows.multinomial(2, { seed: 1 }).toNumbers()).toEqual(Array(50).fill([1, 3]));
  });

  test.each(FLOATS)('multinomial keeps to each row of %s', (dtype) => {
    const drawn = op.eye(3, { dtype }).multinomial(2, { replacement: true });
    expect(drawn.toNumbers().flat()).toEqual([0, 0, 1, 1, 2, 2]);
  });

  test('empty and rank-0 tensors keep their shapes', () => {
    for (const shape of [[], [0, 3]]) {
      expect(op.ones(shape).bernoulli().shape).toEqual(shape);
      expect(op.normal(op.ones(shape), 1).shape).toEqual(shape);
    }
    for (const replacement of [false, true]) {
      expect(op.ones([0, 3]).multinomial(2, { replacement }).shape).toEqual([0, 2]);
    }
  });

  const [SHAPE, ARGUMENT, DTYPE] = ['SHAPE_MISMATCH', 'INVALID_ARGUMENT', 'UNSUPPORTED_DTYPE'];
  const again = { replacement: true };

  test.each([
    [ARGUMENT, "'n' is -1", () => op.randperm(-1)],
    [ARGUMENT, "'n' is 257", () => op.randperm(257, { dtype: 'uint8' })],
    [ARGUMENT, "'input' is out of range", () => doubles([0.5, 1.5]).bernoulli()],
    [ARGUMENT, "'input' is out of range", () => doubles([NaN]).bernoulli()],
    [DTYPE, "'input' is int32", () => op.ones([2], { dtype: 'int32' }).bernoulli()],
    [ARGUMENT, "'std' is negative", () => op.normal(0, -1, [3])],
    [ARGUMENT, "'std' is negative", () => op.normal(0, doubles([1, NaN]))],
    [DTYPE, "'mean'", () => op.normal({ re: 0, im: 1 }, 1, [3], { dtype: 'float32' })],
    [SHAPE, "'size'", () => op.normal(op.ones([2]), 1, [3])],
    [ARGUMENT, "'numSamples' is 3", () => doubles([1, 1]).multinomial(3)],
    [ARGUMENT, "a row of 'input'", () => doubles([1, 0]).multinomial(2)],
    [ARGUMENT, "a row of 'input'", () => doubles([0, 0]).multinomial(1, again)],
    [ARGUMENT, "a row of 'input'", () => doubles([2, -1]).multinomial(1, again)],
    [ARGUMENT, "a row of 'input'", () => doubles([1, Infinity]).multinomial(1)],
    [SHAPE, "'input' has shape [0]", () => doubles([]).multinomial(1, again)],
    [SHAPE, "'input' has shape []", () => doubles(1).multinomial(1)],
  ])('%s: %s', (code, words, call) => {
    expect(expectRefusal(op, code, () => op.scope(call)).message).toContain(words);
  });
});
