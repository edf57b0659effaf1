// What a runtime keeps between calls: it is counted, bounded, and freed before memory runs out.
const { createRuntime } = require('oplane');
const { largestFit } = require('../support/heap');
const { expectRefusal } = require('../support/runtime');

const KIB = 2 ** 10;
const MIB = 2 ** 20;

const cached = (op) => op.memory().cachedBytes;
const transform = (op, length) => op.scope(() => void op.ones([length]).fft());

/** How much `cachedBytes` grows during `action`, whose tensors are released. */
function growthOf(op, action) {
  const before = cached(op);
  op.scope(() => void action());
  return cached(op) - before;
}

/** Takes all the memory that can be had without freeing the caches, and returns what holds it. */
function fillAroundCaches(op, limit) {
  const filling = [];
  const { cachedBytes } = op.memory();
  const margin = 1.5 * MIB;
  while (op.memory().bytes + cachedBytes < limit - margin) filling.push(op.workspace(32 * KIB));
  expect(cached(op)).toBeGreaterThan(0.9 * cachedBytes);
  return filling;
}

describe('cachedBytes', () => {
  test('counts the tables of a call, once', async () => {
    const op = await createRuntime();
    const x = op.ones([2 ** 17], { dtype: 'complex128' });
    // At least one root of unity for each point.
    expect(growthOf(op, () => x.fft())).toBeGreaterThan(16 * x.size);
    expect(growthOf(op, () => x.fft())).toBe(0);
    expect(op.memory().bytes).toBe(16 * x.size);
  });

  test('counts the plans for other overlaps, of calls and of plans', async () => {
    const op = await createRuntime();
    const [x, y] = [op.ones([4000]), op.ones([4000])];
    const [head, tail, other] = [x.narrow(0, 0, 3999), x.narrow(0, 1, 3999), y.narrow(0, 0, 3999)];
    const plan = op.plan((a) => a.neg(), [head]);
    for (const call of [(out) => op.neg(head, { out }), (out) => plan.run({ out })]) {
      call(other);
      // The overlap needs a copy, for which the workspace is kept.
      expect(growthOf(op, () => call(tail))).toBeGreaterThan(4 * head.size);
    }
    expectRefusal(op, 'OUT_OF_MEMORY', () => op.workspace(2 ** 32 - MIB / 8));
    expect(cached(op)).toBe(0);
    x.fill_(1);
    expect(plan.run({ out: tail }).sum().item()).toBe(-3999);
  });

  test('has only the latest two of the calls that exceed the budget', async () => {
    const lines = [];
    const op = await createRuntime({ maxMemory: 32 * MIB, logger: (line) => lines.push(line) });
    const window = (length) => op.hannWindow(length).dispose();
    const small = () => transform(op, 16);
    small();
    for (const length of [600_000, 600_001, 600_002]) window(length);
    expect(cached(op) / (8 * 600_000)).toBeCloseTo(2, 1);
    lines.length = 0;
    small();
    // Such as a long transform and its inverse, which would otherwise be planned in every round.
    window(600_001);
    window(600_002);
    expect(lines.filter((line) => /: planned/.test(line))).toEqual([]);
  });

  test('falls again after a burst of handles', async () => {
    const op = await createRuntime();
    const x = op.ones([4]);
    op.scope(() => void Array.from({ length: 20_000 }, () => x.neg()));
    expect(cached(op)).toBeLessThan(MIB / 2);
  });
});

describe.each([1, 2])('with %d threads, the caches make room', (threads) => {
  const LIMIT = 64 * MIB;
  let op;
  beforeEach(async () => {
    op = await createRuntime({ threads, maxMemory: LIMIT });
  });
  afterEach(() => op.dispose());

  /** Each prepares a call that needs about 4 MiB in one piece, and says what the call gives. */
  const NEEDS = {
    'a tensor': () => [() => op.ones([MIB]).sum().item(), MIB],
    'a workspace': () => [() => op.workspace(4 * MIB).size, 4 * MIB],
    'the workspace of a call': () => {
      const x = op.ones([1024, 1024]);
      return [() => x.add_(x.transpose(0, 1)).sum().item(), 2 * MIB];
    },
    'the constants of a plan': () => [() => op.plan(() => op.hannWindow(MIB / 4)).disposed, false],
    'a queued run that must borrow': () => {
      const [x, stream] = [op.ones([1024, 1024]), op.stream()];
      const plan = op.plan((a) => a.transpose(0, 1).add(1), [x]);
      const run = async () => {
        plan.run({ stream, out: x });
        await stream.synchronize();
        return x.sum().item();
      };
      return [run, 2 * MIB];
    },
  };

  test.each(Object.keys(NEEDS))('for %s', async (name) => {
    const [call, expected] = NEEDS[name]();
    // One constant of 7 MiB, which leaves its room in one piece.
    op.hannWindow(7 * 2 ** 17).dispose();
    const filling = fillAroundCaches(op, LIMIT);
    expect(await call()).toBe(expected);
    expect(cached(op)).toBeLessThan(MIB);
    expect(filling.length).toBeGreaterThan(0);
  });

  test.each([
    ['transforms', () => [30_011, 50_021, 70_001].forEach((length) => transform(op, length))],
    ['many handles', () => Array.from({ length: 50_000 }, () => op.empty([1]))],
    ['long lists', () => op.cat(op.ones([5000]).split(1))],
    ['a refusal', () => expect(() => op.ones([MIB]).reshape([7])).toThrow(/reshape/)],
  ])('for the whole heap after %s', (_, work) => {
    op.scope(() => void work());
    // The module's own data and the threads' stacks take about 1 MiB.
    expect(largestFit(op, LIMIT)).toBeGreaterThanOrEqual(LIMIT - 2 * MIB);
  });
});
