// Lengths and distributions beyond the fixtures', against JavaScript's own stable sort.
const { createRuntime } = require('oplane');
const { firstDifference } = require('../support/compare');

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const DISTRIBUTIONS = {
  uniform: () => random() - 0.5,
  'few values': () => Math.floor(3 * random()),
  equal: () => 7,
  ascending: (i) => i,
  descending: (i) => -i,
  'falling in steps': (i) => -(i >> 5),
  'falling with noise': (i) => 40 * random() - i,
  'mostly zero': () => (random() < 0.9 ? 0 : random() - 0.5),
  'clustered, with outliers': (i) => (i % 50 === 0 ? 1e30 * (random() - 0.5) : 1 + 1e-4 * random()),
};

describe.each([
  ['simd128', Float32Array, [3, 6, 7, 33, 64, 65, 1000, 32769, 270001]],
  ['simd128', Float64Array, [5, 31, 33, 1000, 40001]],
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

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

describe.each(['simd128', 'scalar'])('on %s', (platform) => {
  const SPECIAL = [0, -0, NaN, Infinity, -Infinity, 1e-45, -1e-45, 5e-324];
  const anyFloat = (i) => (i % 7 === 0 ? SPECIAL[(i / 7) % SPECIAL.length] : random() - 0.5);
  const anyInt = (i) => (i % 7 === 0 ? 2 ** 31 * (i % 2) - (i % 3) : 2 ** 32 * random());
  const anyBigInt = (i) => (BigInt(Math.floor(anyInt(i))) << 32n) - BigInt(i % 5);
  const isNan = Number.isNaN;
  const compare = (a, b) => isNan(a) - isNan(b) || (a > b) - (a < b);
  const TYPES = [
    [Float32Array, anyFloat],
    [Float64Array, anyFloat],
    [Int32Array, anyInt],
    [Uint32Array, anyInt],
    [BigInt64Array, anyBigInt],
    [BigUint64Array, anyBigInt],
    [Int16Array, anyInt],
  ];

  test.each(TYPES)('the sorted values of a long %p keep their bits', async (Type, make) => {
    const op = await createRuntime({ platform });
    for (const length of [4099, 33001]) {
      const data = Type.from({ length }, (_, i) => make(i));
      for (const sign of [1, -1]) {
        const order = [...data.keys()].sort((i, j) => sign * compare(data[i], data[j]));
        const { values, indices } = op.tensor(data).sort({ descending: sign < 0 });
        expect(firstDifference(indices, order)).toBe(-1);
        const expected = Type.from(order, (i) => data[i]);
        expect(bytesOf(values.toTypedArray()).equals(bytesOf(expected))).toBe(true);
      }
    }
  });

  test.each(TYPES)('unique counts a long %p with few or many values', async (Type, make) => {
    const op = await createRuntime({ platform });
    for (const choices of [20, 20000]) {
      const pool = Array.from({ length: choices }, (_, i) => make(i));
      const data = Type.from({ length: 33001 }, () => pool[Math.floor(choices * random())]);
      const [firsts, counts, inverse] = [[], [], new Array(data.length)];
      for (const i of [...data.keys()].sort((i, j) => compare(data[i], data[j]))) {
        if (data[i] !== data[firsts.at(-1)]) counts[firsts.push(i) - 1] = 0;
        counts[(inverse[i] = firsts.length - 1)]++;
      }
      const found = op.tensor(data).unique({ returnInverse: true, returnCounts: true });
      const expected = Type.from(firsts, (i) => data[i]);
      expect(bytesOf(found.values.toTypedArray()).equals(bytesOf(expected))).toBe(true);
      expect(firstDifference(found.counts, counts)).toBe(-1);
      expect(firstDifference(found.inverseIndices, inverse)).toBe(-1);
    }
  });
});

test('a row whose samples are all its smallest elements is still sorted', async () => {
  const op = await createRuntime();
  // As src/kernels/sort/sample_sort.cpp draws them.
  const [length, gap] = [65536, 512];
  const data = Float32Array.from({ length }, () => Math.floor(1000 * random()));
  for (let i = 0; i < length / gap; i++) {
    data[i * gap + ((Math.imul(i, 0x9e3779b9) >>> 8) % gap)] = -1 - i;
  }
  const order = [...data.keys()].sort((i, j) => data[i] - data[j]);
  expect(firstDifference(op.tensor(data).argsort(), order)).toBe(-1);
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

test('unique of no slices does not visit their billion columns', async () => {
  const op = await createRuntime();
  const shape = [0, 2 ** 15, 2 ** 15];
  expect(op.zeros(shape).unique({ dim: 0 }).shape).toEqual(shape);
});
