// Lengths and distributions beyond the fixtures', against JavaScript's own stable sort.
const { createRuntime } = require('oplane');

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const DISTRIBUTIONS = {
  uniform: () => random() - 0.5,
  'few values': () => Math.floor(3 * random()),
  equal: () => 7,
  ascending: (i) => i,
  'clustered, with outliers': (i) => (i % 50 === 0 ? 1e30 * (random() - 0.5) : 1 + 1e-4 * random()),
};

// Jest's own comparison is slow on long arrays.
function firstDifference(tensor, expected) {
  const actual = tensor.to('int32').toTypedArray();
  return actual.length === expected.length ? expected.findIndex((v, i) => v !== actual[i]) : NaN;
}

describe.each([
  ['simd128', Float32Array, [5, 33, 64, 65, 1000, 32769, 270001]],
  ['simd128', Float64Array, [31, 33, 1000, 40001]],
  ['scalar', Float32Array, [24, 25, 1000, 40001]],
])('on %s, %p', (platform, Type, lengths) => {
  test.each(Object.keys(DISTRIBUTIONS))('orders rows that are %s', async (name) => {
    const op = await createRuntime({ platform });
    for (const length of lengths) {
      const data = Type.from({ length }, (_, i) => DISTRIBUTIONS[name](i));
      const order = [...data.keys()].sort((i, j) => data[i] - data[j]);
      const x = op.tensor(data);
      expect(firstDifference(x.argsort(), order)).toBe(-1);
      for (const k of [3, length >> 1]) {
        const { indices } = x.topk(k, { largest: false });
        expect(firstDifference(indices, order.slice(0, k))).toBe(-1);
      }
      const middle = order[(length - 1) >> 1];
      const { indices } = x.expand([2, length]).median({ dim: 1 });
      expect(firstDifference(indices, [middle, middle])).toBe(-1);
      expect(x.quantile(op.tensor([1, 0.25]), { interpolation: 'lower' }).toArray()).toEqual(
        [length - 1, (length - 1) >> 2].map((rank) => data[order[rank]]),
      );
      expect(x.histc().sum().item()).toBe(length);
    }
  });
});

describe('late inputs', () => {
  const USES = {
    sort: (x) => x.sort().values,
    topk: (x) => x.topk(2).indices,
    median: (x) => x.median(),
    quantile: (x) => x.quantile(0.3),
    unique: (x) => x.unique({ returnCounts: true }).counts,
    searchsorted: (x, op) => op.searchsorted(x.sort().values, x),
    histc: (x) => x.histc({ bins: 5 }),
    bincount: (x) => x.to('int32').bincount(),
  };

  test.each(Object.keys(USES))('%s gives what it gives for a known length', async (name) => {
    const op = await createRuntime();
    const x = op.tensor(Float32Array.from({ length: 70000 }, () => Math.floor(1000 * random())));
    const limit = op.tensor(0);
    const plan = op.plan((x) => USES[name](x.maskedSelect(x.lt(limit)), op), [x]);
    for (const value of [900, 2]) {
      limit.fill_(value);
      const expected = USES[name](x.maskedSelect(x.lt(limit)), op);
      expect(op.equal(plan.run(), expected)).toBe(true);
    }
  });

  test('that turn out empty give NaN, nothing or an error', async () => {
    const op = await createRuntime();
    const run = (name) =>
      op.plan((x) => USES[name](x.maskedSelect(x.lt(0)), op), [op.ones([4])]).run();
    for (const name of ['median', 'quantile']) expect(run(name).item()).toBeNaN();
    for (const name of ['sort', 'unique', 'bincount']) expect(run(name).shape).toEqual([0]);
    expect(() => run('topk')).toThrow("'k' is 2; expected at most 0");
  });
});
