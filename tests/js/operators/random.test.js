// The statistical bounds are about five standard deviations, so a sound generator passes any seed.
const { createRuntime } = require('oplane');
const { expectRefusal } = require('../support/runtime');

const N = 2 ** 17;
let op;
let scalar;
beforeAll(async () => {
  op = await createRuntime();
  scalar = await createRuntime({ platform: 'scalar' });
});

const numbers = (tensor) => tensor.to('float64').toTypedArray();
const mean = (values, f) => values.reduce((sum, x, i) => sum + f(x, i), 0) / values.length;

function expectEven(cells, count) {
  const tally = new Float64Array(count);
  for (const cell of cells) tally[cell]++;
  const expected = cells.length / count;
  const chiSquare = tally.reduce((sum, seen) => sum + (seen - expected) ** 2 / expected, 0);
  expect(tally.reduce((a, b) => a + b)).toBe(cells.length);
  expect(Math.abs(chiSquare - (count - 1))).toBeLessThan(5 * Math.sqrt(2 * (count - 1)));
}

function splitMix64(key, position) {
  const wrap = (x) => BigInt.asUintN(64, x);
  let z = wrap(key + BigInt(position + 1) * 0x9e3779b97f4a7c15n);
  z = wrap((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = wrap((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

test('rand is SplitMix64, started from its first output for the seed', () => {
  expect(splitMix64(0n, 0)).toBe(0xe220a8397b1dcdafn);
  for (const seed of [0n, -5n, 2n ** 64n - 1n]) {
    const top = (bits) => (_, i) =>
      Number(splitMix64(splitMix64(seed, 0), i) >> BigInt(64 - bits)) / 2 ** bits;
    const draw = (dtype) => op.rand([37], { seed, dtype }).toArray();
    expect(draw('float32')).toEqual(Array.from({ length: 37 }, top(24)));
    expect(draw('float64')).toEqual(Array.from({ length: 37 }, top(53)));
    expect(draw('float16')).toEqual(Array.from({ length: 37 }, top(11)));
    expect(draw('bfloat16')).toEqual(Array.from({ length: 37 }, top(8)));
  }
});

test.each([
  ['rand', (runtime, shape, seed) => runtime.rand(shape, { seed })],
  ['randint', (runtime, shape, seed) => runtime.randint(-7, 2 ** 31, shape, { seed })],
  ['randn', (runtime, shape, seed) => runtime.randn(shape, { seed })],
])('%s depends only on the seed and the position', (name, draw) => {
  const all = numbers(draw(op, [5000], 3));
  expect(numbers(draw(op, [7, 11], 3))).toEqual(all.slice(0, 77));
  expect(draw(op, [], 3).item()).toEqual(draw(op, [1], 3).item());
  expect(draw(op, [0, 3], 3).shape).toEqual([0, 3]);
  const fused = op.plan(() => draw(op, [5000], 3).flip([0]).to('float64'), []);
  expect(fused.run().toTypedArray()).toEqual(all.toReversed());
  if (name !== 'randn') expect(numbers(draw(scalar, [5000], 3))).toEqual(all);

  const seed = op.tensor(4n);
  const plan = op.plan(() => draw(op, [5000], seed), []);
  expect(numbers(plan.run())).not.toEqual(all);
  seed.fill_(3);
  expect(numbers(plan.run())).toEqual(all);
});

test('without a seed, every call, run and runtime differs', async () => {
  const plan = op.plan(() => [op.rand([4]), op.rand([4])], []);
  const fresh = [await createRuntime(), await createRuntime()].map((other) => other.rand([4]));
  const draws = [op.rand([4]), op.rand([4]), ...plan.run(), ...plan.run(), ...fresh];
  expect(new Set(draws.map((draw) => draw.toArray().join())).size).toBe(draws.length);
});

test('rand is uniform alone, beside its neighbours and across seeds', () => {
  const [x, y] = [1, 2].map((seed) => op.rand([N], { seed }).toTypedArray());
  const cell = (a, b) => Math.floor(a * 32) * 32 + Math.floor(b * 32);
  expectEven(
    x.map((a) => Math.floor(a * 1024)),
    1024,
  );
  expectEven(
    x.map((a) => (a * 2 ** 24) % 1024),
    1024,
  );
  expectEven(
    x.slice(N / 2).map((_, i) => cell(x[2 * i], x[2 * i + 1])),
    1024,
  );
  expectEven(
    x.map((a, i) => cell(a, y[i])),
    1024,
  );
  expect(op.rand([3], { seed: 1, dtype: 'complex64' }).toTypedArray()).toEqual(x.slice(0, 6));
});

test.each([
  ['float32', 1],
  ['float64', 1],
  ['complex64', Math.SQRT2],
])('randn in %s is normal', (dtype, scale) => {
  const x = op
    .randn([N], { seed: 1, dtype })
    .toTypedArray()
    .map((value) => value * scale);
  const expectMean = (f, expected, variance) =>
    expect(Math.abs(mean(x, f) - expected)).toBeLessThan(5 * Math.sqrt(variance / N));
  expectMean((a) => a, 0, 1);
  expectMean((a) => a ** 2, 1, 2);
  expectMean((a) => a ** 4, 3, 96);
  expectMean((a, i) => a * x.at(i - 1), 0, 1);
  expectMean((a, i) => (a * a - 1) * (x.at(i - 1) ** 2 - 1), 0, 4);
  for (const [z, tail] of [
    [0.5, 0.308538],
    [1, 0.158655],
    [2, 0.02275],
    [3, 0.00135],
  ]) {
    expectMean((a) => Number(a > z), tail, tail);
    expectMean((a) => Number(a < -z), tail, tail);
  }
});

test('randn in a half type is float32 rounded', () => {
  const halves = op.randn([9], { seed: 1, dtype: 'float16' });
  expect(halves.toArray()).toEqual(op.randn([9], { seed: 1 }).to('float16').toArray());
});

test('randint has no bias, even where a remainder or a scaling would', () => {
  const draw = (...bounds) => [...op.randint(...bounds, [N], { seed: 1 }).toTypedArray()];
  expectEven(
    draw(-50, 50).map((x) => Number(x) + 50),
    100,
  );
  expectEven(
    draw(3 * 2 ** 30).map((x) => Number(x % 96n)),
    96,
  );
  expectEven(
    draw(-(2n ** 63n), 2n ** 62n).map((x) => Number(x >> 57n) + 64),
    96,
  );
});

test.each([
  ['bool', 0, 2],
  ['int8', -128, 128],
  ['uint8', 0, 256],
  ['float16', -3, 4],
  ['float64', -3, -2],
])('randint in %s covers %d to %d', (dtype, low, high) => {
  const seen = new Set(numbers(op.randint(low, high, [8000], { seed: 1, dtype })));
  expect([seen.size, Math.min(...seen), Math.max(...seen)]).toEqual([high - low, low, high - 1]);
});

test.each([
  ['INVALID_ARGUMENT', () => op.randint(3, 3, [1])],
  ['INVALID_ARGUMENT', () => op.randint(2.5, [1])],
  ['INVALID_ARGUMENT', () => op.randint(257, [1], { dtype: 'uint8' })],
  ['INVALID_ARGUMENT', () => op.randint(-1, 2, [1], { dtype: 'bool' })],
  ['INVALID_ARGUMENT', () => op.randint(2 ** 25, [1], { dtype: 'float32' })],
  ['INVALID_ARGUMENT', () => op.randn([-1])],
  ['UNSUPPORTED_DTYPE', () => op.rand([1], { dtype: 'int32' })],
  ['UNSUPPORTED_DTYPE', () => op.rand([1], { seed: 0.5 })],
])('bad arguments give %s (%#)', (code, call) => {
  expectRefusal(op, code, call);
});
