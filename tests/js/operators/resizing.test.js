// Fixtures hold small images in the usual layouts. These are wider, and have their channels last.
const { createRuntime } = require('oplane');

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
