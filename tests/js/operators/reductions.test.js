// What the reference cases are too small to reach: strips, chunks, fusion and late lengths.
const { createRuntime } = require('oplane');

/** Seeded integers in [0, range). Their sums are exact, so any order gives the same result. */
function integers(size, range) {
  let state = size;
  return Float32Array.from({ length: size }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % range;
  });
}

/** `reduce` of each line along the middle dimension, in row-major order. */
function eachLine(data, [outer, length, inner], reduce) {
  return Array.from({ length: outer * inner }, (_, i) => {
    const first = Math.floor(i / inner) * length * inner + (i % inner);
    const line = new Float64Array(length);
    for (let step = 0; step < length; step++) line[step] = data[first + step * inner];
    return reduce(line);
  });
}

const total = (line) => line.reduce((sum, x) => sum + x, 0);
const argmax = (line) => line.reduce((best, x, i) => (x > line[best] ? i : best), 0);
const variance = (line) => {
  const mean = total(line) / line.length;
  return total(line.map((x) => (x - mean) ** 2)) / (line.length - 1);
};
const worstError = (actual, expected) =>
  expected.reduce((worst, x, i) => Math.max(worst, Math.abs(actual[i] - x) / (x || 1)), 0);

const SHAPES = [
  [1, 140001, 1],
  [3, 2500, 1],
  [1100, 17, 1],
  [2103, 3, 1],
  [1, 50001, 3],
  [2, 131, 20],
  [1, 37, 1301],
  [1, 500, 301],
  [90, 5, 3],
  [1500, 2, 1],
  [700, 9, 1],
  [301, 40, 1],
  [200, 20, 2],
];

describe.each(['simd128', 'scalar'])('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });
  const numbers = (tensor) => Array.from(tensor.toTypedArray(), Number);

  test.each(SHAPES)('reduces [%i, %i, %i] along its middle', (...shape) => {
    const data = integers(shape[0] * shape[1] * shape[2], 100);
    const x = op.tensor(data, { shape });
    const expected = (reduce) => eachLine(data, shape, reduce);
    for (const input of [x, x.to('int32'), x.to('uint8')]) {
      expect(worstError(numbers(input.sum({ dim: 1 })), expected(total))).toBe(0);
      expect(worstError(numbers(input.argmax({ dim: 1 })), expected(argmax))).toBe(0);
    }
    const least = expected((line) => line.reduce((a, b) => Math.min(a, b)));
    expect(worstError(numbers(x.amin({ dim: 1 })), least)).toBe(0);
    const running = x.cumsum(1).select(1, -1);
    expect(worstError(numbers(running), expected(total))).toBe(0);
    expect(worstError(numbers(x.var({ dim: 1 })), expected(variance))).toBeLessThan(2 ** -23);
    const ones = expected(() => 1);
    expect(worstError(numbers(x.softmax(1).sum({ dim: 1 })), ones)).toBeLessThan(1e-6);
  });

  test.each(SHAPES)('gives the same bits fused and eagerly for [%i, %i, %i]', (...shape) => {
    const x = op.tensor(integers(shape[0] * shape[1] * shape[2], 1000), { shape });
    const reductions = [
      (y) => y.sum({ dim: 1 }),
      (y) => y.std({ dim: 1 }),
      (y) => y.argmin({ dim: 1 }),
      (y) => y.cumsum(1),
      (y) => y.logSoftmax(1),
    ];
    for (const reduce of reductions) {
      const chain = (input) => reduce(input.log1p());
      const fused = op.plan(chain, [x]).run();
      expect(worstError(numbers(fused), numbers(chain(x)))).toBe(0);
      expect(fused.equal(chain(x))).toBe(true);
    }
  });

  test.each([
    [[40, 300], 5, 1],
    [[23, 45, 3], 7, 1],
    [[41, 90], 4, 4],
    [[30, 1100], 3, 2],
  ])('reduces windows over %j of side %i and step %i', (shape, side, step) => {
    const size = shape.reduce((a, b) => a * b);
    const image = op.tensor(integers(size, 100), { shape });
    const windowsOf = (x) => x.unfold(0, side, step).unfold(1, side, step);
    const data = windowsOf(image).toTypedArray();
    const expected = (reduce) => eachLine(data, [data.length / side ** 2, side ** 2, 1], reduce);
    const check = (name, x, reduce) =>
      worstError(numbers(windowsOf(x)[name]({ dim: [-2, -1] })), expected(reduce));
    for (const x of [image, image.to('uint8')]) {
      expect(check('sum', x, total)).toBe(0);
      expect(check('amax', x, (line) => Math.max(...line))).toBe(0);
    }
    expect(check('var', image, variance)).toBeLessThan(2 ** -23);
    expect(check('any', image.eq(0), (line) => Number(line.includes(0)))).toBe(0);
    expect(check('all', image.ne(0), (line) => Number(!line.includes(0)))).toBe(0);
    const rows = image.unfold(1, side, step);
    const lines = [rows.size / side, side, 1];
    const indices = eachLine(rows.toTypedArray(), lines, argmax);
    expect(worstError(numbers(rows.argmax({ dim: -1 })), indices)).toBe(0);
  });

  test('neither wraps nor rounds on the way to a wider `out`', () => {
    const into = (dtype, shape = []) => ({ out: op.zeros(shape, { dtype }) });
    const bytes = op.tensor([100, 100, 100], { dtype: 'int8' });
    expect(bytes.sum(into('int32')).toArray()).toBe(300);
    expect(bytes.cumprod(0, into('int32', [3])).toArray()).toEqual([100, 1e4, 1e6]);
    const longs = op.tensor([2n ** 62n, 2n ** 62n, 2n ** 62n]);
    expect(longs.sum(into('float64')).toArray()).toBe(3 * 2 ** 62);
    expect(longs.prod(into('float64')).toArray()).toBe(2 ** 186);
    const halves = op.tensor([45000, 60000], { dtype: 'float16' }); // 44,992 and 60,000
    expect(halves.sum(into('float32')).toArray()).toBe(104992);
    expect(halves.nansum(into('float32')).toArray()).toBe(104992);
    expect(halves.cumsum(0, into('float32', [2])).toArray()).toEqual([44992, 104992]);
    expect(halves.norm({ p: 1, ...into('float32') }).toArray()).toBe(104992);
    expect(halves.var(into('float32')).toArray()).toBe(2 * 7504 ** 2);
    expect(
      op
        .tensor([1, 2 ** -30])
        .mean(into('float64'))
        .toArray(),
    ).toBe(0.5 + 2 ** -31);
    const many = op.ones([2049], { dtype: 'float16' });
    expect(many.histc({ bins: 1, ...into('float32', [1]) }).toArray()).toEqual([2049]);
  });

  test('finds the row of an extreme whatever the length of the rows', () => {
    // Positions are divided by that length, and 49 * (1 / 49) is less than 1.
    for (let columns = 1; columns <= 200; columns++) {
      const rows = op.arange(4).unsqueeze(1).expand([4, columns]).contiguous();
      expect(numbers(rows.argmax({ dim: 0 }))).toEqual(Array(columns).fill(3));
      expect(numbers(rows.slice(0, 0, 2).argmax({ dim: 0 }))).toEqual(Array(columns).fill(1));
    }
  });

  test('keeps a long sum of equal terms accurate along and across rows', () => {
    const tenth = op.tensor(0.1);
    for (const columns of [1, 3, 200]) {
      const sums = tenth
        .expand([2 ** 15, columns])
        .contiguous()
        .sum({ dim: 0 });
      const exact = Array(columns).fill(Math.fround(0.1) * 2 ** 15);
      expect(worstError(numbers(sums), exact)).toBeLessThanOrEqual(4 * 2 ** -23);
    }
  });

  test('never writes out the chain that feeds a reduction', () => {
    const x = op.zeros([1024, 1024]);
    for (const name of ['sum', 'var', 'argmax']) {
      for (const dim of [undefined, 0, 1]) {
        const plan = op.plan((input) => input.log1p().mul(input)[name]({ dim }), [x]);
        expect(plan.workspaceSize).toBeLessThanOrEqual(64 << 10);
      }
    }
  });

  test('reduces the actual length of a late tensor', () => {
    const x = op.tensor([1, 9, 2, 6, 100]);
    const mask = op.tensor([true, false, true, true, false]);
    const run = (reduce) =>
      op
        .plan(() => reduce(x.maskedSelect(mask)), [])
        .run()
        .toArray();
    expect(run((y) => y.mean())).toBe(3);
    expect(run((y) => y.var())).toBe(7);
    expect(run((y) => y.argmax())).toBe(2n);
    expect(run((y) => y.cumsum(0))).toEqual([1, 3, 9]);
    expect(run((y) => y.softmax(0))).toEqual(op.tensor([1, 2, 6]).softmax(0).toArray());

    mask.fill_(false);
    expect(run((y) => y.sum())).toBe(0);
    expect(run((y) => y.mean())).toBeNaN();
    expect(run((y) => y.all())).toBe(true);
    expect(() => run((y) => y.max())).toThrow(/max: 'input' has no elements/);
  });

  test.each([
    [300, 3, 1],
    [300, 11, 1],
    [300, 5, 3],
    [300, 20, 2],
    [9, 20, 2],
  ])('gives the same bits for late slabs of [%i, %i, %i]', (...shape) => {
    const x = op.randn(shape, { seed: 1, dtype: 'float64' });
    const all = op.ones([shape[0]], { dtype: 'bool' });
    for (const name of ['sum', 'var', 'prod']) {
      const reduce = () => x.indexSelect(0, all.nonzero().select(1, 0))[name]({ dim: 1 });
      expect(op.plan(reduce, []).run().equal(reduce())).toBe(true);
    }
  });

  test('equal and allclose give booleans', () => {
    const x = op.tensor([1, 2, NaN]);
    const head = x.slice(0, 0, 2);
    expect([op.equal(head, op.tensor([1n, 2n])), op.equal(x, x), op.equal(x, head)]).toEqual([
      true,
      false,
      false,
    ]);
    expect([op.allclose(x, x), op.allclose(x, x, { equalNan: true })]).toEqual([false, true]);
    expect([head.allclose(1.5), head.allclose(1.5, { atol: 0.5 })]).toEqual([false, true]);
  });
});

test.each(['complex64', 'complex128'])(
  'a sum of %s takes a last run of any length',
  async (dtype) => {
    const runtime = await createRuntime();
    for (const length of [257, 513, 514, 515, 1025, 65_537]) {
      expect(runtime.full([length], { re: 1, im: 2 }, { dtype }).sum().item()).toEqual({
        re: length,
        im: 2 * length,
      });
    }
  },
);

test('a short running product has the bits of a long one', async () => {
  const op = await createRuntime();
  const factors = op.randn([500, 9], { seed: 1 }).mul(25).exp();
  const short = factors.slice(1, 0, 6).cumprod(1).nanToNum();
  expect(short.equal(factors.cumprod(1).slice(1, 0, 6).nanToNum())).toBe(true);
});

describe('long rows, whose usual values take a shortcut', () => {
  const LENGTHS = [64, 95, 1024, 2500];
  let op;
  beforeAll(async () => {
    op = await createRuntime();
  });

  test.each(LENGTHS)('sums of %i int32 are exact at both ends of the range', (length) => {
    const mixed = Int32Array.from(integers(length, 1 << 24), (x) => x * 257);
    for (const data of [mixed, mixed.map(() => -(2 ** 31)), mixed.map(() => 2 ** 31 - 1)]) {
      expect(op.tensor(data).sum().toNumber()).toBe(total(Float64Array.from(data)));
    }
  });

  test.each(LENGTHS)(
    'products of %i int32 wrap, whether the factors are small or not',
    (length) => {
      const columns = 13;
      const data = Int32Array.from(integers(length * columns, 8), (x) => 2 * x - 7);
      data.set([-(2 ** 31) + 1, 9], 5 * columns + 3);
      data[40 * columns + 6] = 123456789;
      const product = (line) => line.reduce((all, x) => BigInt.asIntN(64, all * BigInt(x)), 1n);
      const expected = eachLine(data, [1, length, columns], product);
      const x = op.tensor(data, { shape: [length, columns] });
      expect(x.prod({ dim: 0 }).toArray()).toEqual(expected);
      expect(x.T.contiguous().prod({ dim: 1 }).toArray()).toEqual(expected);
    },
  );

  test.each(LENGTHS)(
    'extremes of %i floats find NaN anywhere, and none in infinities',
    (length) => {
      const data = integers(length, 100);
      for (const position of [0, 1, 37, length - 1]) {
        for (const [value, name] of [
          [NaN, 'amax'],
          [NaN, 'amin'],
          [101, 'amax'],
          [-1, 'amin'],
        ]) {
          expect(op.tensor(data.with(position, value))[name]().item()).toBe(value);
        }
      }
      const both = op.tensor(data.with(4, Infinity).with(8, -Infinity));
      expect([both.amin().item(), both.amax().item()]).toEqual([-Infinity, Infinity]);
    },
  );

  test.each(LENGTHS)('the variance of %i floats does not depend on their mean', (length) => {
    const data = integers(length, 4);
    for (const mean of [0, 1000, 1200, 2 ** 23]) {
      const shifted = op.tensor(data.map((x) => x + mean));
      const expected = [variance(Float64Array.from(data))];
      expect(worstError([shifted.var().item()], expected)).toBeLessThan(2 ** -23);
    }
  });
});
