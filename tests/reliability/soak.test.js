// Long use leaves the heap as it was, and forgetting to dispose ends in advice.
const { createRuntime } = require('oplane');
const { liveMemory } = require('../js/support/runtime');
const { Dice } = require('./support/dice');
const { lengthOf, NO_TIME_LIMIT, report } = require('./support/settings');

const MIB = 2 ** 20;
const ROUNDS = lengthOf('OPLANE_SOAK_ROUNDS', 6000);
const FORGETFUL_MEMORY = lengthOf('OPLANE_FORGETFUL_MEMORY', 4 * MIB);
const KEPT = 64;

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
