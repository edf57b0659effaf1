// Runs out of memory at each point of a call in turn.
const { createRuntime } = require('oplane');
const { mismatch } = require('../js/support/compare');
const { sizeOf } = require('../js/support/dtypes');
const { readFixtures, Refusal } = require('../js/support/fixtures');
const { mapLeaves, readResult } = require('../js/support/host');
const { guards } = require('../js/support/layouts');
const { Replay } = require('../js/support/replay');
const { iota } = require('../js/support/runtime');
const { Dice } = require('./support/dice');
const { squeeze } = require('./support/pressure');
const { lengthOf, NO_TIME_LIMIT, report } = require('./support/settings');

const dice = new Dice();
/** The bytes released between attempts. At 8, the allocator's own unit, no point is passed over. */
const stepOf = (quick) => lengthOf('OPLANE_MEMORY_STEP', quick + 8 * dice.below(quick / 8));
const start = (options) => createRuntime({ maxMemory: 2 ** 23, ...options });

const totals = { calls: 0, failures: 0 };
afterAll(() => report('OPLANE_MEMORY_STEP', totals));

/** Squeezes `attempt`, whose failures must leave the contiguous `tensors` as they were. */
async function resultUnderPressure(op, step, attempt, tensors) {
  const bytesOf = ({ data }) => Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const originals = tensors.map((tensor) => Buffer.from(bytesOf(tensor)));
  const { result, failures } = await squeeze(op, step, attempt, () => {
    if (tensors.every((tensor, i) => bytesOf(tensor).equals(originals[i]))) return;
    throw new Error('a call that failed wrote to a tensor');
  });
  expect(failures).toBeGreaterThan(0);
  totals.calls++;
  totals.failures += failures;
  return readResult(result);
}

/** Whether a case takes and gives few enough elements for the memory that `squeeze` can release. */
function isSmall({ args, options, result }) {
  let elements = 0;
  mapLeaves([args, options, result], (leaf) => (elements += leaf?.shape ? sizeOf(leaf.shape) : 0));
  return elements <= 2 ** 14;
}

const fixtures = readFixtures();

test.each([...new Set(fixtures.map(({ family }) => family))])(
  'the operators of %s',
  async (family) => {
    const roomy = await start();
    for (const { name, cases } of fixtures.filter((fixture) => fixture.family === family)) {
      const valid = cases.filter((entry) => !(entry.result instanceof Refusal) && isSmall(entry));
      if (valid.length === 0) continue;
      const entry = dice.pick(valid);
      const model = new Replay(roomy, entry);
      const expected = readResult(model.call(model.prepare()));

      const op = await start();
      const replay = Object.assign(Object.create(model), { op });
      const tensors = [];
      const upload = (host) => tensors[tensors.push(host.upload(op)) - 1];
      const call = replay.prepare(upload);
      const blank = (host) => upload(guards(host));
      const takesOut = model.takesOut() && !entry.skip?.includes('out');
      const out = takesOut && dice.oneIn(2) ? mapLeaves(expected, blank) : undefined;

      const attempt = () => replay.call(call, out);
      const actual = await resultUnderPressure(op, stepOf(400), attempt, tensors);
      const tolerance = entry.anyValues ? { ulps: () => Infinity } : undefined;
      expect([name, mismatch(actual, expected, tolerance)]).toEqual([name, undefined]);
    }
  },
  NO_TIME_LIMIT,
);

const program = (x) => ({ kept: x.maskedSelect(x.gt(3)).exp(), sums: x.matmul(x).sum({ dim: 0 }) });
const inScope = (op, fn) => () => op.scope(fn);

/** Each prepares a call on `x`, a float32 matrix. */
const CALLS = {
  'a converted upload': (op) => () => op.tensor([1, 2, 3], { dtype: 'float16' }),
  'a strided upload': (op) => () => op.tensor([1, 2, 3], { shape: [2], strides: [2] }),
  'reading a view': (op, x) => inScope(op, () => x.flip([0]).toTypedArray()[0]),
  'a long list': (op, x) => () => op.cat(new Array(20).fill(x)),
  'many results': (op, x) => () => x.split(1),
  'a write in place': (op, x) => () => x.mul_(x),
  'an overlapping write': (op, x) =>
    (
      (view) => () =>
        x.add_(view)
    )(x.transpose(0, 1)),
  'a random tensor': (op) => inScope(op, () => op.randn([100]).size),
  'a refusal': (op, x) => () => {
    try {
      return x.reshape([7]);
    } catch (error) {
      if (error.code === 'OUT_OF_MEMORY') throw error;
      return error.message;
    }
  },
  'the table of operators': (op) => () => op.operators.length,
  'planning and running': (op, x) => inScope(op, () => op.plan(program, [x]).run()),
  'explaining a plan': (op, x) =>
    (
      (plan) => () =>
        plan.explain()
    )(op.plan(program, [x])),
  'running a plan': (op, x) =>
    (
      (plan) => () =>
        plan.run()
    )(op.plan(program, [x])),
  'running a plan into its input': (op, x) => {
    const plan = op.plan((a) => a.transpose(0, 1).add(1), [x]);
    return () => plan.run({ out: x });
  },
  'a profile': (op, x) => () => op.profile(() => x.mul_(x)).result,
  'a queued run': (op, x) => {
    const [plan, stream] = [op.plan(program, [x]), op.stream()];
    return async () => {
      const result = plan.run({ stream });
      await stream.synchronize();
      return result;
    };
  },
  'a queued run into its input': (op, x) => {
    const [plan, stream] = [op.plan((a) => a.transpose(0, 1).add(1), [x]), op.stream()];
    return async () => {
      plan.run({ stream, out: x });
      await stream.synchronize();
      return x;
    };
  },
};

describe.each([
  ['alone', {}],
  ['with a logger', { logger: () => {} }],
  ['with threads', { threads: 2 }],
])('%s', (_, options) => {
  test.each(Object.keys(CALLS))(
    '%s',
    async (name) => {
      const prepare = (op) => {
        const x = iota(op, [4, 4]);
        return { x, attempt: CALLS[name](op, x) };
      };
      const expected = readResult(await prepare(await start()).attempt());
      const op = await start(options);
      try {
        const { x, attempt } = prepare(op);
        const step = stepOf(name === 'the table of operators' ? 8000 : 160);
        expect(await resultUnderPressure(op, step, attempt, [x])).toEqual(expected);
      } finally {
        op.dispose();
      }
    },
    NO_TIME_LIMIT,
  );
});
