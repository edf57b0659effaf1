// Fixtures hold small images in the usual layouts. These are wider, narrower or far longer.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const SIZES = [
  [19, 31],
  [50, 160],
  [37, 12],
];

test.each(['uint8', 'float32', 'float16', 'float64'])(
  'pixels of %s resize as scalar code resizes planes',
  async (dtype) => {
    const [op, scalar] = [await createRuntime(), await createRuntime({ platform: 'scalar' })];
    for (const [depth, channels] of [
      [1, 1],
      [2, 2],
      [3, 3],
      [4, 3],
      [4, 4],
      [6, 6],
    ]) {
      const shape = [2, 37, 83, depth];
      const bytes = Uint8Array.from({ length: 2 * 37 * 83 * depth }, (_, i) => (i * i) % 251);
      const [pixels, same] = [op, scalar].map((runtime) =>
        runtime.tensor(bytes, { shape }).to(dtype).slice(3, 0, channels).permute([0, 3, 1, 2]),
      );
      for (const mode of ['nearest', 'bilinear', 'bicubic']) {
        SIZES.forEach((size, i) => {
          const options = { size, mode, antialias: mode !== 'nearest' && i === 2 };
          const [got, expected] = [pixels, same.contiguous()].map((x) =>
            Buffer.from(x.interpolate(options).toTypedArray().buffer),
          );
          const agrees = got.equals(expected);
          expect({ depth, channels, ...options, agrees }).toMatchObject({ agrees: true });
        });
      }
    }
  },
);

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => (op = await createRuntime({ platform })));

  test.each([
    [
      [1, 1, 300, 1],
      [470, 1],
    ],
    [
      [1, 2, 300, 2],
      [130, 5],
    ],
    [
      [2, 3, 90, 7],
      [90, 3],
    ],
    [
      [50, 3, 2, 3],
      [5, 4],
    ],
  ])('a narrow %j resizes to %j as it does when it is made wide', (shape, size) => {
    // An unchanged width is copied, so that each pass alone can be done on wide rows.
    const downColumns = (x, height, options) =>
      x
        .unsqueeze(4)
        .expand([...x.shape, 20])
        .flatten({ startDim: 3 })
        .interpolate({ ...options, size: [height, 20 * x.shape[3]] })
        .slice(3, 0, 20 * x.shape[3], 20);
    for (const dtype of ['uint8', 'float32', 'float64']) {
      for (const options of [{ mode: 'bilinear' }, { mode: 'bicubic', antialias: true }]) {
        op.scope(() => {
          const x = op.randint(0, 256, shape, { dtype, seed: 1 });
          const across = downColumns(x.transpose(2, 3), size[1], options).transpose(2, 3);
          const expected = downColumns(across, size[0], options);
          expect(x.interpolate({ ...options, size }).equal(expected)).toBe(true);
        });
      }
    }
  });

  test.each([
    ['nearest', 0n],
    ['nearest-exact', 1n],
  ])('%s finds each source on a row that float32 cannot count', (mode, half) => {
    const [from, to] = [2 ** 25 + 3, 1001];
    const bytes = op.tensor(Uint8Array.from({ length: 251 }, (_, i) => i));
    const exact = Array.from(
      { length: to },
      (_, i) => Number(((2n * BigInt(i) + half) * BigInt(from)) / BigInt(2 * to)) % 251,
    );
    for (const dtype of ['uint8', 'int16']) {
      op.scope(() => {
        const row = bytes
          .to(dtype)
          .tile([Math.ceil(from / 251)])
          .slice(0, 0, from)
          .reshape([1, 1, from]);
        expect(row.interpolate({ size: to, mode }).toArray().flat(2)).toEqual(exact);
      });
    }
  });

  test('linear positions keep their fractions at the end of a long row', () => {
    const [from, to] = [1_000_003, 1009];
    const parity = Float64Array.from({ length: from }, (_, i) => i % 2);
    const got = op
      .tensor(parity, { shape: [1, 1, from] })
      .interpolate({ size: to, mode: 'linear' });
    const errors = got.toTypedArray().map((value, i) => {
      // In steps of 1 / (2 to), the row is a triangle wave.
      const phase = ((2 * i + 1) * from - to) % (4 * to);
      return Math.abs(value - Math.min(phase, 4 * to - phase) / (2 * to));
    });
    expect(Math.max(...errors)).toBeLessThanOrEqual(2 ** -52);
  });

  test.each([
    ['float32', 2 ** -23],
    ['float64', 2 ** -52],
  ])('a constant of %s stays itself under windows of any size', (dtype, ulp) => {
    const modes = [{ mode: 'area' }, { mode: 'bilinear', antialias: true }];
    for (const sides of [
      [15, 15],
      [17, 40],
      [300, 300],
      [1, 100_003],
      [20_003, 1],
    ]) {
      for (const options of modes) {
        for (const value of [1.1, 1.7, Infinity]) {
          op.scope(() => {
            const pixel = op.full([], value, { dtype });
            const image = pixel.expand([1, 2, ...sides]);
            for (const got of image.interpolate({ ...options, size: 1 }).toTypedArray()) {
              const error = got === pixel.item() ? 0 : Math.abs(got - pixel.item());
              expect(error / ulp).toBeLessThanOrEqual(4);
            }
          });
        }
      }
    }
  });
});
