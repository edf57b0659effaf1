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

  test('transposed and half-precision operands are not copied whole', () => {
    const x = op.ones([2000, 1000], { dtype: 'float16' });
    for (const left of [x, x.transpose(0, 1)]) {
      const right = op.ones([left.shape[1], 8], { dtype: 'float16' });
      expect(op.plan((a, b) => a.matmul(b), [left, right]).workspaceSize).toBeLessThan(2 ** 19);
    }
  });
});
