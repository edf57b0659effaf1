// Quantiles against exact arithmetic, on the inputs where floating point goes wrong.
const { createRuntime } = require('oplane');
const { Dice } = require('../../reliability/support/dice');
const { ulpOf } = require('../support/dtypes');
const { ENGINE_PLATFORMS, expectRefusal, iota } = require('../support/runtime');

// Every finite double is a whole number of these units.
const UNIT_BITS = 1074n;

function units(value) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const [exponent, fraction] = [bits >> 52n, BigInt.asUintN(52, bits)];
  const magnitude = exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n);
  return value < 0 ? -magnitude : magnitude;
}

/** How many ULP `found` is from the quantile of `length` values, of which `at` gives the sorted. */
function errorOf(found, dtype, at, length, q, interpolation) {
  if (!Number.isFinite(found)) return Infinity;
  const rank = q * (length - 1);
  const [below, above] = [Math.floor, Math.ceil].map((round) => units(at(round(rank))));
  const weight =
    interpolation === 'midpoint'
      ? units(0.5)
      : units(q) * BigInt(length - 1) - units(Math.floor(rank));
  const error = ((units(found) - below) << UNIT_BITS) - weight * (above - below);
  const hundredths = (100n * error) / (units(ulpOf(found, dtype)) << UNIT_BITS);
  return Math.abs(Number(hundredths) / 100);
}

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test.each(['float16', 'float32', 'float64'])('a number finds its position among %s', (dtype) => {
    const x = iota(op, [101], dtype);
    const at = (q, interpolation) => x.quantile(q, { interpolation }).item();
    expect([at(0.3, 'higher'), at(0.53, 'lower'), at(0.3, 'midpoint')]).toEqual([30, 53, 30]);
    expect([at(0.025 + 1e-12, 'nearest'), at(0.025, 'nearest')]).toEqual([3, 2]);
    expect([at(1 - 1e-12, 'lower'), at(1e-300, 'higher'), at(1e-300, 'midpoint')]).toEqual([
      99, 1, 0.5,
    ]);
    const qs = op.tensor(Float64Array.of(0.3, 0.53));
    expect(x.quantile(qs, { interpolation: 'higher' }).toArray()).toEqual([30, 53]);
    expectRefusal(op, 'INVALID_ARGUMENT', () => x.quantile(1 + 1e-12));
  });

  test.each(['float32', 'float64'])('beside an infinity, %s gives that infinity', (dtype) => {
    for (const interpolation of ['linear', 'midpoint']) {
      const of = (...values) =>
        op
          .tensor(values, { dtype })
          .quantile(op.tensor([0, 1e-9, 0.5, 0.9, 1]), { interpolation })
          .toArray();
      const inf = Infinity;
      expect(of(1, inf)).toEqual([1, inf, inf, inf, inf]);
      expect(of(1, -inf)).toEqual([-inf, -inf, -inf, -inf, 1]);
      expect(of(inf, 2, -inf)).toEqual([-inf, -inf, 2, inf, inf]);
      expect(of(-inf, inf)).toEqual([-inf, NaN, NaN, NaN, inf]);
      expect(of(-0, -0)).toEqual(Array(5).fill(-0));
      expect(of(1, NaN, inf)).toEqual(Array(5).fill(NaN));
    }
  });

  test.each([
    ['float32', Float32Array, [3.4e38, 1e30, 1, 1e-37, 1e-43]],
    ['float64', Float64Array, [1.79e308, 1e290, 1, 1e-300, 1e-321]],
  ])('%s is within its bound at any size, along any dimension', (dtype, Type, sizes) => {
    const dice = new Dice();
    const fraction = () => dice.below(2 ** 30) / (2 ** 30 - 1);
    const { maxUlp } = op.operators.find(({ name }) => name === 'quantile');
    const rows = 9;
    for (let trial = 0; trial < 150; trial++) {
      const scales = dice.oneIn(2) ? sizes : [dice.pick(sizes)];
      const length = dice.pick([2, 3, 4, 20]);
      const draw = () => dice.pick([1, -1]) * dice.pick(scales) * (dice.oneIn(2) ? 1 : fraction());
      const data = Type.from({ length: rows * length }, draw);
      const q = dice.pick([fraction(), 0.5, 0.5 + 1e-15, 1 / 3, 1e-20, 1 - 1e-16]);
      const interpolation = dice.pick(['linear', 'linear', 'midpoint']);
      const dim = dice.below(2);
      const x = op.tensor(data, { shape: [rows, length] });
      const found = (dim ? x : x.transpose(0, 1).contiguous()).quantile(q, { dim, interpolation });
      found.toArray().forEach((value, row) => {
        const sorted = data.slice(row * length, (row + 1) * length).sort();
        const error = errorOf(value, dtype, (i) => sorted[i], length, q, interpolation);
        if (error > maxUlp)
          throw new Error(`${interpolation} ${q} of ${sorted}: ${value}, ${error} ULP off`);
      });
    }
  });

  test('integers and bools are chosen exactly, and not interpolated', () => {
    const x = op.tensor(BigInt64Array.of(2n ** 62n + 1n, -1n, 2n ** 63n - 1n, 2n ** 62n));
    const at = (t, interpolation) => t.quantile(0.5, { interpolation }).item();
    expect([at(x, 'lower'), at(x, 'higher')]).toEqual([2n ** 62n, 2n ** 62n + 1n]);
    expect(at(op.tensor([true, false, true]), 'nearest')).toBe(true);
    expectRefusal(op, 'UNSUPPORTED_DTYPE', () => at(x, 'midpoint'));
    const none = x.slice(0, 0, 0);
    expectRefusal(op, 'SHAPE_MISMATCH', () => at(none, 'lower'));
  });
});

test('positions in a very long input keep their fractions', async () => {
  const op = await createRuntime();
  const length = 2 ** 22 + 6;
  for (const q of [0.7, Math.fround(0.9)]) {
    // The two ends cancel, so that an error in the position shows in full.
    const zero = Math.round(q * (length - 1));
    const x = op.arange(length, { dtype: 'float32' }).sub_(zero);
    const given = q === Math.fround(q) ? op.tensor(q) : q;
    const error = errorOf(
      x.quantile(given).item(),
      'float32',
      (i) => i - zero,
      length,
      q,
      'linear',
    );
    expect(error).toBeLessThanOrEqual(1);
    const ends = ['lower', 'higher'].map((interpolation) =>
      x.quantile(given, { interpolation }).item(),
    );
    expect(ends).toEqual([Math.floor, Math.ceil].map((round) => round(q * (length - 1)) - zero));
  }
});
