// Long use leaves the heap as it was, and forgetting to dispose ends in advice.
const { createRuntime } = require('oplane');
const { liveMemory } = require('../js/support/runtime');
const { Dice } = require('./support/dice');
const { lengthOf, NO_TIME_LIMIT, report } = require('./support/settings');

const MIB = 2 ** 20;
const ROUNDS = lengthOf('OPLANE_SOAK_ROUNDS', 6000);
const FORGETFUL_MEMORY = lengthOf('OPLANE_FORGETFUL_MEMORY', 4 * MIB);
const CLIPS = lengthOf('OPLANE_SOAK_CLIPS', 16);
const KEPT = 64;
/** What docs/memory.md allows the spares, beside the budget of the cached calls. */
const SPARES = MIB;

/** Each makes at least one call on a matrix, and returns a tensor that stays alive for a while. */
const WORK = [
  (op, x) => x.log1p().mul(2).tanh_(),
  (op, x) => x.transpose(0, 1).to('float16'),
  (op, x) => x.maskedSelect(x.gt(0.5)),
  (op, x) => x.softmax(1).sum({ dim: 0 }),
  (op, x) => x.matmul(x.transpose(0, 1)),
  (op, x) => op.cat([x, x.flip([1])]).cumsum(0),
  (op, x) => x.sort().indices,
  (op, x) => x.split(8)[0],
  (op, x) => op.tensor(x.toTypedArray(), { dtype: 'float64' }),
  (op, x) => op.profile(() => x.max({ dim: 1 })).result.values,
  (op, x) => op.plan((a) => a.sub(a.mean()).abs(), [x]).run({ workspace: op.workspace(MIB / 8) }),
  (op, x) => {
    try {
      return x.add(op.ones([x.shape[1] + 1, 1, 99]));
    } catch {
      return x;
    }
  },
];

test(
  'mixed calls with changing shapes keep the heap flat',
  async () => {
    const op = await createRuntime();
    const dice = new Dice();
    const stream = op.stream();
    const kept = [];
    const heaps = [];
    for (let round = 1; round <= ROUNDS; round++) {
      const slot = dice.below(KEPT);
      kept[slot]?.dispose();
      const x = op.rand([1 + dice.below(40), 1 + dice.below(40)]);
      kept[slot] = op.scope(() => dice.pick(WORK)(op, x.clone()));
      if (round % 100 === 0) {
        const plan = op.plan((a) => a.exp_(), [x]);
        plan.run({ stream }).dispose();
        plan.dispose();
        await stream.synchronize();
      }
      x.dispose();
      if (round % Math.floor(ROUNDS / 4) === 0) heaps.push(op.memory().heapBytes);
    }
    for (const tensor of kept) tensor?.dispose();
    report('OPLANE_SOAK_ROUNDS', { heaps });
    expect(liveMemory(op)).toEqual({ tensors: 0, bytes: 0 });
    // The heap grows by a fifth at a time, and chance may ask for one such step late.
    expect(heaps.at(-1)).toBeLessThanOrEqual(1.25 * heaps[0]);
  },
  NO_TIME_LIMIT,
);

/** For each operator whose plan keeps tables or constants: calls that grow with `n`. */
const WITH_TABLES = {
  fft: [(op, n) => op.ones([n]).fft(), (op, n) => op.ones([2, n], { dtype: 'float64' }).fft()],
  ifft: [(op, n) => op.ones([n]).ifft()],
  rfft: [(op, n) => op.ones([n]).rfft(), (op, n) => op.ones([16 * n]).rfft({ n: 2 * n })],
  irfft: [(op, n) => op.ones([n], { dtype: 'complex64' }).irfft()],
  stft: [(op, n) => op.ones([n]).stft(n)],
  istft: [(op, n) => op.ones([n + 1, 2], { dtype: 'complex64' }).istft(2 * n)],
  hannWindow: [(op, n) => op.hannWindow(8 * n)],
  interpolate: [
    ...['nearest', 'area', 'linear'].map(
      (mode) => (op, n) => op.ones([1, 1, 3 * n]).interpolate({ size: [4 * n], mode }),
    ),
    (op, n) =>
      op
        .ones([1, 1, 2, 3 * n], { dtype: 'uint8' })
        .interpolate({ size: [2, 2 * n], mode: 'bicubic', antialias: true }),
  ],
};

/** The heap's size after each of `calls` lengths, and the most that was ever cached. */
function changeLengths(op, call, first, calls) {
  const heaps = [];
  let cachedBytes = 0;
  for (let i = 0; i < calls; i++) {
    op.scope(() => void call(op, first + 101 * i));
    heaps.push(op.memory().heapBytes);
    cachedBytes = Math.max(cachedBytes, op.memory().cachedBytes);
  }
  expect(liveMemory(op)).toEqual({ tensors: 0, bytes: 0 });
  return { heaps, cachedBytes };
}

describe('changing lengths', () => {
  // A small limit makes a small budget, which short signals soon fill.
  const [LIMIT, BUDGET] = [32 * MIB, 4 * MIB];

  test.each(Object.keys(WITH_TABLES))('of %s stay within the budget', async (name) => {
    for (const call of WITH_TABLES[name]) {
      const op = await createRuntime({ maxMemory: LIMIT });
      const { heaps, cachedBytes } = changeLengths(op, call, 8000, 40);
      expect(cachedBytes).toBeGreaterThan(BUDGET / 2);
      expect(cachedBytes).toBeLessThan(BUDGET + SPARES);
      // It is the budget that keeps the heap small, and not the limit.
      expect(heaps.at(-1)).toBeLessThan(LIMIT / 2);
    }
  });

  test.each([
    ['rfft', (op, n) => op.ones([n]).rfft()],
    ['interpolate', (op, n) => op.ones([1, 1, n]).interpolate({ size: [n + 7], mode: 'linear' })],
  ])(
    'of ten seconds of sound keep the heap flat under %s',
    async (name, call) => {
      const { heaps, cachedBytes } = changeLengths(await createRuntime(), call, 441_000, CLIPS);
      report('OPLANE_SOAK_CLIPS', { name, cachedBytes, heaps: [...new Set(heaps)] });
      expect(cachedBytes).toBeLessThan(64 * MIB + SPARES);
      expect(heaps.at(-1)).toBeLessThan(name === 'rfft' ? 256 * MIB : 128 * MIB);
    },
    NO_TIME_LIMIT,
  );
});

test.each([
  ['results', (x) => x.add(1)],
  ['views', (x) => x.flip([0])],
])(
  'a loop that forgets its %s is told what to do',
  async (_, make) => {
    const op = await createRuntime({ maxMemory: FORGETFUL_MEMORY });
    const x = op.ones([4]);
    let calls = 0;
    const forget = () => {
      for (; ; calls++) make(x);
    };
    const message = expect.stringMatching(/dispose of .* inside a scope/);
    expect(forget).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY', message }));
    report('OPLANE_FORGETFUL_MEMORY', { calls, ...op.memory() });
    expect(x.toArray()).toEqual([1, 1, 1, 1]);
  },
  NO_TIME_LIMIT,
);
