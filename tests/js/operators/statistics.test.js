// Statistics and calculus at the ends of the dtypes' ranges, on long lines, and what they refuse.
const { createRuntime } = require('oplane');
const { ulpOf } = require('../support/dtypes');
const { ENGINE_PLATFORMS, expectRefusal, iota } = require('../support/runtime');

const { MAX_VALUE: HUGE, MIN_VALUE: TINY } = Number;
const RANGES = [
  ['float32', 2 ** 127, 2 ** -149],
  ['float64', 2 ** 1023, TINY],
];

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  const of = (values, dtype = 'float64') => op.tensor(values, { dtype });
  const ulpsFrom = (result, expected) =>
    Math.abs(result.item() - expected) / ulpOf(Math.abs(expected), result.dtype);

  describe.each(RANGES)('in %s', (dtype, huge, tiny) => {
    const among = (values) => of([...values, ...Array(1000).fill(NaN)], dtype);

    test.each([huge, 2 * tiny])('the mean and spread of %d survive many NaNs', (size) => {
      expect(among([size, size, size]).nanmean().item()).toBe(size);
      expect(among([size, -size, size, -size]).nanstd().item()).toBe(size);
    });

    test('nanstd does not see the rounding of the mean', () => {
      const step = ulpOf(1, dtype);
      expect(
        among([1, 1 + step])
          .nanstd()
          .item(),
      ).toBe(step / 2);
      expect(among([0.1, 0.1, 0.1]).nanstd().item()).toBe(0);
    });

    test('cov fits although the sum of its products does not', () => {
      const root = Math.sqrt(huge / 2);
      expect(of([root, -root], dtype).tile([64]).cov({ correction: 0 }).item()).toBe(huge / 2);
    });

    test('cov and corrcoef relate a huge row to a tiny one', () => {
      const rows = of(
        [
          [huge, -huge, -huge, huge],
          [-tiny, tiny, tiny, -tiny],
        ],
        dtype,
      );
      expect(rows.cov({ correction: 0 }).toArray()).toEqual([
        [Infinity, -huge * tiny],
        [-huge * tiny, 0],
      ]);
      expect(rows.corrcoef().toArray()).toEqual([
        [1, -1],
        [-1, 1],
      ]);
    });

    test('cov ignores a huge observation without weight', () => {
      const fweights = of([1, 0, 1], 'int32');
      expect(of([1, huge, 3], dtype).cov({ fweights }).item()).toBe(2);
    });

    test('the weighted variance of a constant is 0', () => {
      const rows = op.linspace(0.1, 9, 50, { dtype }).unsqueeze(1).expand([50, 7]);
      const aweights = op.linspace(0.3, 1.7, 7, { dtype });
      expect(rows.cov({ aweights }).countNonzero().item()).toBe(0n);
    });

    test('slopes, areas and lines fit between huge values', () => {
      const [slopes] = of([-huge, huge, huge], dtype).gradient({ spacing: 4 });
      expect(slopes.toArray()).toEqual([huge / 2, huge / 4, 0]);
      expect(op.trapezoid(of([huge, huge], dtype)).item()).toBe(huge);
      const ends = of([-huge, huge], dtype);
      expect(op.interp(of([0, huge / 2], dtype), ends, ends).toArray()).toEqual([0, huge / 2]);
    });

    test('slopes, areas and lines keep the last bit of tiny values', () => {
      const [slopes] = of([0, tiny], dtype).gradient({ spacing: 2 ** -100 });
      expect(slopes.toArray()).toEqual([tiny * 2 ** 100, tiny * 2 ** 100]);
      expect(op.trapezoid(of([tiny, 0], dtype), { dx: 2 ** 100 }).item()).toBe(tiny * 2 ** 99);
      const xp = of([tiny, 3 * tiny], dtype);
      expect(op.interp(of(2 * tiny, dtype), xp, of([0, 1], dtype)).item()).toBe(0.5);
    });

    test('histogram spans the whole range', () => {
      const { hist, binEdges } = of([-huge, -1, 0, huge], dtype).histogram(4);
      expect(binEdges.toArray()).toEqual([-huge, -huge / 2, 0, huge / 2, huge]);
      expect(hist.toArray()).toEqual([1, 1, 1, 1]);
    });

    test('a million terms keep the bounds', () => {
      const count = 2 ** 20;
      const tenth = of(0.1, dtype);
      const line = op.stack([tenth, tenth.mul(-1), of(NaN, dtype)]).tile([count / 2]);
      expect(ulpsFrom(line.abs().nanmean(), tenth.item())).toBeLessThanOrEqual(4);
      expect(ulpsFrom(line.nanstd(), tenth.item())).toBeLessThanOrEqual(4);
      const area = op.trapezoid(tenth.expand([count + 1]));
      expect(ulpsFrom(area, tenth.item() * count)).toBeLessThanOrEqual(4);
    });
  });

  test.each([2 ** -30, 2 ** -20, 2 ** -17, -(2 ** -20)])(
    'logcumsumexp does not drift along steps of %d',
    (step) => {
      const count = 2 ** 20;
      const sums = op.arange(count, { dtype: 'float64' }).mul(step).logcumsumexp(0);
      const geometric = Math.log(Math.expm1(count * step) / Math.expm1(step));
      expect(ulpsFrom(sums.select(0, -1), geometric)).toBeLessThanOrEqual(4);
    },
  );

  test('nanquantile is accurate where its ends cancel, as quantile is', () => {
    const numbers = of([-3, -2, -1, -1 / 3, 2 / 3, 5, 6, 7, 8, 9, 10]);
    const gappy = op.cat([of([NaN]), numbers]);
    expect(gappy.nanquantile([1 / 3, 0.3]).toArray()).toEqual(
      numbers.quantile([1 / 3, 0.3]).toArray(),
    );
  });

  test('nanmedian and nanquantile find a rank for each of many rows', () => {
    const rows = iota(op, [1000, 4]);
    rows.index('::2, 0').fill_(NaN);
    const middles = Array.from({ length: 1000 }, (_, i) => 4 * i + 2 - (i % 2));
    expect(rows.nanmedian({ dim: 1 }).values.toArray()).toEqual(middles);
    expect(rows.nanquantile(0.5, { dim: 1, interpolation: 'lower' }).toArray()).toEqual(middles);
  });

  test('order statistics keep the dimensions of the highest rank', () => {
    const x = iota(op, [1, 1, 1, 1, 1, 1, 2, 3]);
    const options = { dim: -1, keepdim: true };
    const chosen = [x.kthvalue(2, options), x.median(options), x.nanmedian(options)];
    const middles = [
      ...chosen.map(({ values }) => values),
      x.quantile(0.5, options),
      x.nanquantile(0.5, options),
    ];
    for (const middle of [...middles, x.mode(options).values.add(1)]) {
      expect(middle.toArray()).toEqual([[[[[[[[1], [4]]]]]]]]);
    }
  });

  test('a whole edge has the whole value in the bin after it', () => {
    for (let bins = 1; bins < 60; bins++) {
      const { hist } = iota(op, [bins], 'float64').histogram(bins, { range: [0, bins] });
      expect(hist.toArray()).toEqual(Array(bins).fill(1));
    }
  });

  test('a histogram rounds neither large integers nor large counts', () => {
    const seconds = of([0, 10, 20, 50], 'int64').add(1_700_000_000);
    expect(seconds.histogram(2).hist.toArray()).toEqual([3, 1]);
    expect(op.ones([70_001], { dtype: 'float16' }).histogram(1).hist.item()).toBe(70_001);
  });

  test('plain arrays serve as members, boundaries, points, weights and taps', () => {
    const x = of([1, 2, 3], 'int32');
    expect(op.isin(x, [1.5, 3]).toArray()).toEqual([false, false, true]);
    expect(op.bucketize(x, [1.5, 3]).toNumbers()).toEqual([0, 1, 1]);
    expect(op.interp(x, [1, 3], [0, 5]).toArray()).toEqual([0, 2.5, 5]);
    expect(x.histogram(1, { weight: [1, 2, 0.5] }).hist.item()).toBe(3.5);
    expect(op.convolve(x, [1, 0.5]).toArray()).toEqual([1, 2.5, 4, 1.5]);
  });

  test('plain arrays serve as edges, and an array of tensors as the out of histogramdd', () => {
    const points = of([
      [0, 0],
      [1, 2],
      [3, 2],
    ]);
    expect(points.histogram([0, 1, 3]).hist.toArray()).toEqual([2, 4]);
    const out = { hist: op.empty([1, 2]), binEdges: [op.empty([2]), op.empty([3])] };
    op.histogramdd(points, [1, 2], { out });
    expect([out.hist, ...out.binEdges].map((each) => each.toArray())).toEqual([
      [[1, 2]],
      [0, 3],
      [0, 1, 2],
    ]);
  });

  test('integer coordinates keep digits that float32 lacks', () => {
    const seconds = of([1700000000, 1700000001, 1700000003], 'int32');
    const y = of([0, 2, 6], 'float32');
    expect(y.gradient({ spacing: [seconds] })[0].toArray()).toEqual([2, 2, 2]);
    expect(op.trapezoid(y, { x: seconds }).item()).toBe(9);
    expect(op.interp(1700000002, seconds, y).item()).toBe(4);
    expect(seconds.narrow(0, 0, 2).nanstd().item()).toBe(0.5);
    expect(seconds.narrow(0, 0, 2).cov().item()).toBe(0.5);
  });

  test('interp gives the value at a point, whatever lies beside it', () => {
    const fp = of([1, NaN, 3, Infinity]);
    expect(op.interp(of([0, 2, 2.5, NaN]), of([0, 1, 2, 3]), fp).toArray()).toEqual([
      1,
      3,
      Infinity,
      NaN,
    ]);
    const xp = of([-Infinity, 0, 1, Infinity]);
    expect(op.interp(of([-HUGE, HUGE]), xp, of([1, 2, 3, 4])).toArray()).toEqual([2, 3]);
  });

  test('diff takes numbers for its margins, and any number of passes that leaves nothing', () => {
    expect(
      of([
        [1, 4],
        [2, 8],
      ])
        .diff({ prepend: 0, append: 9 })
        .toArray(),
    ).toEqual([
      [1, 3, 5],
      [2, 6, 1],
    ]);
    expect(of([1, 2]).diff({ n: 1e9 }).shape).toEqual([0]);
  });

  test("NumPy's keepdims serves for keepdim", () => {
    const x = of([[1, NaN, 3]]);
    const kept = ['nanmax', 'nanmin', 'nanstd'].map((name) =>
      x[name]({ keepdims: true }).toArray(),
    );
    expect(kept).toEqual([[[3]], [[1]], [[1]]]);
  });

  test.each([
    ['nanmean', (x, out) => op.nanmean(x, { out }), 2 ** 23 + 0.5],
    ['nanstd', (x, out) => op.nanstd(x, { out }), 2 ** 23 - 0.5],
    ['trapezoid', (x, out) => op.trapezoid(x, { out }), 2 ** 23 + 0.5],
  ])('%s computes in the dtype of a wider out', (_, call, expected) => {
    expect(call(of([2 ** 24, 1], 'float32'), of(0)).item()).toBe(expected);
  });

  test.each([
    ['INVALID_ARGUMENT', "'ddof' and 'correction'", (x) => x.nanstd({ ddof: 1, correction: 1 })],
    ['INVALID_ARGUMENT', "'q' has 2", (x) => x.nanquantile([0, 2])],
    ['INVALID_ARGUMENT', "'k' is 4", (x) => x.kthvalue(4)],
    ['SHAPE_MISMATCH', "'input' has no elements", (x) => x.narrow(0, 0, 0).mode()],
    ['SHAPE_MISMATCH', "'aweights' [2]", (x) => x.cov({ aweights: x.narrow(0, 0, 2) })],
    ['INVALID_ARGUMENT', "'aweights' is negative", (x) => x.cov({ aweights: x.sub(1) })],
    ['INVALID_ARGUMENT', "'aweights' is negative", (x) => x.cov({ aweights: x.mul(0) })],
    ['UNSUPPORTED_DTYPE', "'fweights' is float32", (x) => x.cov({ fweights: x })],
    ['INVALID_ARGUMENT', "'bins' is out of order", (x) => x.histogram([0, 2, 1])],
    ['INVALID_ARGUMENT', "'bins' has 0", (x) => x.histogram(0)],
    ['UNSUPPORTED_DTYPE', "'bins' is", (x) => x.histogram(2.5)],
    ['UNSUPPORTED_DTYPE', "'bins' is complex64", (x) => x.histogram(x.to('complex64'))],
    ['INVALID_ARGUMENT', "'range' has 1 values", (x) => x.histogram(2, { range: [0] })],
    ['INVALID_ARGUMENT', "'range' and edges", (x) => x.histogram(x, { range: [0, 1] })],
    ['INVALID_ARGUMENT', 'is reversed or not finite', (x) => x.histogram(2, { range: [1, 0] })],
    ['INVALID_ARGUMENT', 'is reversed or not finite', (x) => x.histogram(2, { range: [0, 1e300] })],
    ['INVALID_ARGUMENT', "or else that of 'input'", (x) => x.log().histogram(2)],
    ['SHAPE_MISMATCH', "'bins'", (x) => x.unsqueeze(0).histogramdd([2])],
    ['SHAPE_MISMATCH', "'append' [1, 3]", (x) => x.diff({ append: x.unsqueeze(0) })],
    ['SHAPE_MISMATCH', "'spacing' has shape [2]", (x) => x.gradient({ spacing: [x.diff()] })],
    [
      'UNSUPPORTED_DTYPE',
      "'spacing' is complex64",
      (x) => x.gradient({ spacing: [x.to('complex64')] }),
    ],
    ['INVALID_ARGUMENT', "'x' and 'dx'", (x) => op.trapezoid(x, { x, dx: 1 })],
    ['SHAPE_MISMATCH', "'x' [2]", (x) => op.cumulativeTrapezoid(x, { x: x.diff() })],
    ['INVALID_ARGUMENT', "'period' is Infinity", (x) => op.interp(x, x, x, { period: Infinity })],
    ['UNSUPPORTED_DTYPE', "'xp' is complex64", (x) => op.interp(x, x.to('complex64'), x)],
  ])('%s: %s', (code, words, call) => {
    const x = iota(op, [3]);
    expect(expectRefusal(op, code, () => op.scope(() => call(x))).message).toContain(words);
  });
});
