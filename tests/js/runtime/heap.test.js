// How much of its limit a heap can give, whatever it was used for before.
const { createRuntime } = require('oplane');
const { block, fits, largestFit } = require('../support/heap');

const MIB = 2 ** 20;
const GIB = 2 ** 30;

async function withRuntime(options, use) {
  const op = await createRuntime(options);
  try {
    return use(op);
  } finally {
    op.dispose();
  }
}

describe.each([1, 2])('with %d threads', (threads) => {
  test.each([
    ['nothing', () => []],
    ['a refusal of too much', (op) => expect(fits(op, 4000 * MIB)).toBe(false)],
    ['small tensors', (op) => Array.from({ length: 500 }, (_, i) => op.ones([1000 + i]))],
    ['a tensor of 4 MiB', (op) => op.ones([MIB])],
    ['a few elements chosen from many', (op) => op.scope(() => op.zeros([4 * MIB]).nonzero())],
    ['views', (op) => op.ones([10_000]).split(1)],
    ['a plan', (op) => op.plan((x) => x.rfft().abs(), [op.ones([4096])])],
    ['cached tables', (op) => op.scope(() => void op.ones([200_003]).fft())],
  ])('a large tensor that is released leaves no seam, with %s made meanwhile', (_, make) =>
    withRuntime({ threads }, (op) => {
      // The second time, the heap has no need to grow.
      for (const size of [1500 * MIB, 1400 * MIB]) {
        const large = block(op, size);
        make(op);
        large.dispose();
        expect(fits(op, 3000 * MIB)).toBe(true);
      }
      expect(fits(op, 4050 * MIB)).toBe(true);
    }),
  );

  test.each([
    [GIB, 980 * MIB],
    [100 * MIB + 12_345, 97 * MIB],
    [4 * GIB, 4080 * MIB],
  ])('the heap grows to a limit of %d', (maxMemory, first) =>
    withRuntime({ threads, maxMemory }, (op) => {
      block(op, first);
      const piece = MIB / 8;
      while (fits(op, piece)) block(op, piece);
      const { bytes, heapBytes } = op.memory();
      expect(bytes).toBeGreaterThan(maxMemory - 1.25 * MIB);
      expect(heapBytes).toBeLessThanOrEqual(maxMemory);
    }),
  );
});

test('a queue that is never empty does not keep its largest workspace', async () => {
  const limit = 32 * MIB;
  const op = await createRuntime({ maxMemory: limit });
  const large = op.plan((x) => void x.add_(x.transpose(0, 1)), [op.ones([1500, 1500])]);
  const long = op.plan((x) => x.add(x.transpose(0, 1)).sin().sum(), [op.ones([6000, 1])]);
  expect(large.workspaceSize).toBeGreaterThan(8 * MIB);
  const room = largestFit(op, limit);

  const streams = [op.stream(), op.stream(), op.stream()];
  large.run({ stream: streams[0] });
  long.run({ stream: streams[1] });
  await streams[0].synchronize();
  const last = long.run({ stream: streams[2] });
  await streams[1].synchronize();
  expect(String(last)).toBe('tensor(<busy>)');
  expect(largestFit(op, limit)).toBeGreaterThan(room - 2 * MIB);
  await streams[2].synchronize();
});

describe('the scratch of the threads', () => {
  const transform = (op, rows) =>
    op.scope(() => op.ones([rows, 100_003]).fft().select(1, 0).abs().toArray());

  test('is not kept', () =>
    withRuntime({ threads: 8, maxMemory: 256 * MIB }, (op) => {
      const before = largestFit(op, 256 * MIB);
      transform(op, 8);
      expect(largestFit(op, 256 * MIB)).toBe(before);
    }));

  test('is only for those that have work', async () => {
    const heapAfter = (threads) =>
      withRuntime({ threads }, (op) => transform(op, 2) && op.memory().heapBytes);
    expect(await heapAfter(8)).toBeLessThan(1.25 * (await heapAfter(2)));
  });

  test('is done without when it does not fit', async () => {
    const alone = await withRuntime({}, (op) => transform(op, 8));
    const tight = { threads: 8, maxMemory: 40 * MIB };
    expect(await withRuntime(tight, (op) => transform(op, 8))).toEqual(alone);
  });
});
