// Where kernels break: at the ends of vectors and tiles, and on particular bit patterns.
const { createRuntime } = require('oplane');
const { mismatch } = require('../support/compare');
const { ALL, COMPLEXES, DTYPES, FLOATS, INTEGERS } = require('../support/dtypes');
const { wrongHalves } = require('../support/halves');
const { HostTensor } = require('../support/host');
const { ENGINE_PLATFORMS } = require('../support/runtime');

// Every length past two unrolled tiles of bytes, then both sides of each likely block size.
const LENGTHS = [
  ...Array(140).keys(),
  ...[256, 512, 1024, 2048, 4096, 8192].flatMap((block) => [block - 1, block, block + 1]),
];
const LONGEST = LENGTHS.at(-1);
const GUARD = 16;

const runtimes = {};
beforeAll(async () => {
  for (const platform of ENGINE_PLATFORMS) runtimes[platform] = await createRuntime({ platform });
});

/** Values in [0, 100) with no short period. */
function scattered(op, dtype, seed) {
  const values = Float64Array.from({ length: LONGEST }, (_, i) => ((i + seed) ** 2 * 0.618) % 100);
  return op.tensor(dtype === 'bool' ? values.map((value) => value > 50) : values).to(dtype);
}

const bytesOf = (t) => Buffer.from(t.toTypedArray().buffer);

const ELEMENTWISE = [
  ...[...FLOATS, ...COMPLEXES, 'int16'].map((d) => [
    'log1p',
    d,
    (op, a, b, out) => op.log1p(a, { out }),
  ]),
  ...['bool', ...INTEGERS].map((d) => [
    'bitwiseOr',
    d,
    (op, a, b, out) => op.bitwiseOr(a, b, { out }),
  ]),
  ...['float16', 'float32', 'float64'].map((d) => [
    'complex',
    d,
    (op, a, b, out) => op.complex(a, b, { out }),
  ]),
  ...ALL.map((d) => ['fill_', d, (op, a, b, out) => (out ?? a.clone()).fill_(1)]),
  ...ALL.flatMap((d) => [
    ['a cast to float32', d, (op, a, b, out) => out?.copy_(a) ?? a.to('float32')],
    [`a cast to ${d}`, 'float32', (op, a, b, out) => out?.copy_(a) ?? a.to(d)],
  ]),
];

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  test.each(ELEMENTWISE)(
    '%s of %s gives the same bits at every length, and no more',
    (_, dtype, run) => {
      const op = runtimes[platform];
      op.scope(() => {
        const [a, b] = [scattered(op, dtype, 0), scattered(op, dtype, 7)];
        const whole = run(op, a, b);
        const wholeBytes = bytesOf(whole);
        const width = wholeBytes.length / LONGEST;
        const wrong = LENGTHS.filter((length) => {
          // Start anywhere, so that an element meets other lanes than it did in `whole`.
          const start = (LONGEST - length) % 7;
          const part = (t) => t.slice(0, start, start + length);
          const guarded = op.zeros([length + 2 * GUARD], { dtype: whole.dtype });
          run(op, part(a), part(b), guarded.slice(0, GUARD, GUARD + length));
          const expected = Buffer.alloc((length + 2 * GUARD) * width);
          wholeBytes.copy(expected, GUARD * width, start * width, (start + length) * width);
          return !bytesOf(guarded).equals(expected);
        });
        expect(wrong).toEqual([]);
      });
    },
  );

  test.each(['uint8', 'int16', 'float32', 'float64', 'complex128'])(
    'maskedSelect of %s at every length',
    (dtype) => {
      const op = runtimes[platform];
      const { parts } = DTYPES[dtype];
      op.scope(() => {
        const x = scattered(op, dtype, 0);
        const values = x.toTypedArray();
        for (const mask of [scattered(op, 'bool', 7), op.ones([LONGEST], { dtype: 'bool' })]) {
          const keep = mask.toTypedArray();
          const wrong = LENGTHS.filter((length) => {
            const guarded = op.zeros([length + GUARD], { dtype });
            const head = (t) => t.slice(0, 0, length);
            const selected = op.maskedSelect(head(x), head(mask), { out: head(guarded) });
            const expected = values
              .subarray(0, length * parts)
              .filter((_, i) => keep[Math.floor(i / parts)]);
            const overran = bytesOf(guarded.slice(0, length)).some(Boolean);
            return overran || !bytesOf(selected).equals(Buffer.from(expected.buffer));
          });
          expect(wrong).toEqual([]);
        }
      });
    },
  );

  test.each(['float16', 'bfloat16'])('log1p is within 1 ULP for every %s', (dtype) => {
    expect(wrongHalves(runtimes[platform], 'log1p', dtype, Math.log1p)).toEqual([]);
  });
});

test.each(ELEMENTWISE)('the engines agree on %s of %s', (name, dtype, run) => {
  const [core, cpu] = Object.values(runtimes).map((op) =>
    op.scope(() => HostTensor.read(run(op, scattered(op, dtype, 0), scattered(op, dtype, 7)))),
  );
  // Each may be 2 ULP from the truth, in opposite directions.
  expect(mismatch(core, cpu, { ulps: () => (name === 'log1p' ? 4 : 0) })).toBeUndefined();
});
