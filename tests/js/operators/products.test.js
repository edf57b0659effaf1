// Products too large for fixtures: across the edges of tiles, blocks, tasks and slabs.
const { createRuntime } = require('oplane');
const { sizeOf } = require('../support/dtypes');
const { LAYOUTS } = require('../support/layouts');
const { ENGINE_PLATFORMS } = require('../support/runtime');

// [batch, m, k, n]
const SIZES = [
  [1, 131, 259, 21],
  [1, 18, 70, 141],
  [2, 37, 2051, 2],
  [1, 3, 2307, 23],
  [1, 1, 9, 1043],
  [1, 5, 16_500, 5],
  [1, 1, 40_001, 1],
  [1100, 4, 4, 4],
  [1, 9000, 3, 3],
  [1, 140, 1, 1030],
  [2, 9, 2, 131],
  [1301, 1, 3, 1],
  [301, 3, 3, 3],
  [301, 4, 4, 1],
  [67, 2, 9, 3],
  [19, 5, 2, 7],
];

/** Integers from -2 to 2, whose products sum exactly in any order. */
const smallIntegers = (length, seed) =>
  Float64Array.from({ length }, (_, i) => (Math.floor((i + seed) ** 2 * 0.618) % 5) - 2);

function byDefinition(a, b, [batch, m, k, n]) {
  const c = new Float64Array(batch * m * n);
  for (let row = 0; row < batch * m; row++) {
    const first = (row - (row % m)) / m;
    for (let p = 0; p < k; p++) {
      for (let j = 0; j < n; j++) c[row * n + j] += a[row * k + p] * b[(first * k + p) * n + j];
    }
  }
  return c;
}

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  function placed(values, shape, dtype, layout) {
    const { strides, offset } = LAYOUTS[layout](shape);
    const room = op.ones([3 * sizeOf(shape.map((size) => size + 1))], { dtype });
    return room.asStrided(shape, strides, offset).copy_(op.tensor(values, { shape }));
  }

  test.each(SIZES)('%i of [%i, %i] by %i columns are exact on small integers', (...size) => {
    const [batch, m, k, n] = size;
    const a = smallIntegers(batch * m * k, 1);
    const b = smallIntegers(batch * k * n, 7);
    const exact = byDefinition(a, b, size);
    const pairs = [
      ['dense', 'dense'],
      ['dense', 'transposed'],
      ['transposed', 'padded'],
      ['strided', 'reversed'],
    ];
    for (const dtype of ['float32', 'float64', 'float16', 'int8', 'int64', 'complex64']) {
      for (const [left, right] of pairs) {
        const agrees = op.scope(() => {
          const got = placed(a, [batch, m, k], dtype, left).matmul(
            placed(b, [batch, k, n], dtype, right),
          );
          const expected = op.tensor(exact).to('int32').to(dtype);
          const bytesOf = (t) => Buffer.from(t.toTypedArray().buffer);
          return bytesOf(got).equals(bytesOf(expected));
        });
        expect({ dtype, left, right, agrees }).toMatchObject({ agrees: true });
      }
    }
  });

  test.each([
    [[1, 2 ** 22], [2 ** 22]],
    [[3, 2 ** 20], [2 ** 20]],
    [[2 ** 17], [2 ** 17, 16]],
    [
      [8, 4096],
      [4096, 8],
    ],
  ])('%j by %j does not drift on a long sum of like terms', (left, right) => {
    const [got] = op.scope(() => op.full(left, 0.1).matmul(op.ones(right)).toTypedArray());
    // Summed in order, the longest would be 4% off.
    expect(Math.abs(got / (right[0] * Math.fround(0.1)) - 1)).toBeLessThan(2e-5);
  });

  test('tiny matrices broadcast along a short last batch dimension', () => {
    const [a, b] = [smallIntegers(40 * 6, 1), smallIntegers(3 * 6, 7)];
    const [left, right] = [
      op.tensor(a, { shape: [40, 1, 2, 3] }),
      op.tensor(b, { shape: [3, 3, 2] }),
    ];
    const repeated = [left.expand([40, 3, 2, 3]), right.expand([40, 3, 3, 2])];
    const exact = byDefinition(...repeated.map((x) => x.toTypedArray()), [120, 2, 3, 2]);
    expect(Array.from(left.matmul(right).toTypedArray())).toEqual(Array.from(exact));
  });

  test.each([
    ['int8', 100, 'int32', 30_000],
    ['int8', -100, 'uint16', 30_000],
    ['uint8', 200, 'float32', 120_000],
    ['int16', 30_000, 'int64', 2_700_000_000n],
    ['uint32', 2 ** 31, 'uint64', 3n << 62n],
    ['int64', 2 ** 40, 'float64', 3 * 2 ** 80],
    ['int32', 100, 'int8', 48],
    ['float16', 1024, 'float32', 3 * 2 ** 20],
    ['float16', 1024, 'bfloat16', 3 * 2 ** 20],
    ['float32', 2 ** 100, 'float64', 3 * 2 ** 200],
    ['complex32', 1024, 'complex64', { re: 3 * 2 ** 20, im: 0 }],
    ['complex64', 2 ** 100, 'complex128', { re: 3 * 2 ** 200, im: 0 }],
  ])('three squares of %s %d fit an out of %s', (dtype, value, wider, expected) => {
    const out = (...shape) => ({ out: op.empty(shape, { dtype: wider }) });
    const rows = op.full([20, 1, 3], value, { dtype });
    const [columns, vector] = [rows.transpose(1, 2), rows.index('0, 0')];
    expect(vector.dot(vector, out()).item()).toEqual(expected);
    expect(rows.select(0, 0).matmul(columns.select(0, 0), out(1, 1)).item()).toEqual(expected);
    expect(
      rows
        .matmul(columns, out(20, 1, 1))
        .toArray()
        .flat(2),
    ).toEqual(Array(20).fill(expected));
  });

  test.each([
    ['float32', 23],
    ['float64', 52],
  ])('a dot product of like terms in %s is within its bound at any length', (dtype, digits) => {
    const { maxUlp } = op.operators.find(({ name }) => name === 'dot');
    for (const length of [15, 1000, 3_000_000]) {
      for (const value of [0.1, 0.7, 1 / 3]) {
        op.scope(() => {
          const term = op.full([1], value, { dtype });
          const got = term.expand([length]).dot(op.ones([1], { dtype }).expand([length]));
          // One multiplication in float64 is off by half an ULP at most.
          const exact = length * term.item();
          const ulp = 2 ** (Math.floor(Math.log2(exact)) - digits);
          expect(Math.abs(got.item() - exact) / ulp).toBeLessThanOrEqual(maxUlp);
        });
      }
    }
  });

  test('transposed and half-precision operands are not copied whole', () => {
    const x = op.ones([2000, 1000], { dtype: 'float16' });
    for (const left of [x, x.transpose(0, 1)]) {
      const right = op.ones([left.shape[1], 8], { dtype: 'float16' });
      expect(op.plan((a, b) => a.matmul(b), [left, right]).workspaceSize).toBeLessThan(2 ** 19);
    }
  });
});
