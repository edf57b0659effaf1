// Holds the engines that op.operators lists against the steps of real plans.
const { createRuntime } = require('oplane');
const { ALL } = require('../support/dtypes');
const { Replay } = require('../support/replay');
const { ENGINE_PLATFORMS } = require('../support/runtime');
const { isTypical, typedCalls } = require('../support/typed-calls');

const CHIPS = ['ascend910', 'ascend910b', 'ascend950'];

// These depend on a call's shape, or on the dtype that it asks for.
const EXCUSES = [
  'each element waits for its neighbour',
  "each window's position is found on its own",
  'one channel would fill one lane',
  'one signal of this length does not fill a vector',
  "this chip's AI Core gives only the natural result dtype",
];
const MOVERS = ['cast', 'copy', 'narrowForHalf', 'narrowForInteger', 'widenForBFloat16'];

/** Whether a step may run on the AI CPU although its dtype is listed for the AI Core. */
function isExcused({ reason, primitives }, call) {
  const onlyCasts = primitives.includes('cast') && primitives.every((p) => MOVERS.includes(p));
  // That makes div another division, such as floorDivide.
  const roundsQuotient = call.options?.roundingMode !== undefined;
  const averagesIntegers = call.name === 'scatterReduce' && primitives.includes('floorDivide');
  // That window is made by i0 in float64, which is scalar.
  const makesKaiser = call.options?.resamplingMethod === 'sinc_interp_kaiser';
  return EXCUSES.includes(reason) || onlyCasts || roundsQuotient || averagesIntegers || makesKaiser;
}

const onAiCpu = ({ engine }) => engine === 'aicpu';

/** Null if the call is refused in this dtype. */
function stepsOf(op, operator, call) {
  const replay = new Replay(op, call);
  try {
    return op.scope(() => {
      const live = replay.prepare(({ shape, dtype }) => op.empty(shape, { dtype }));
      const run = () => replay.call(live);
      // A plan cannot return a boolean, but an eager call is planned in the same way.
      if (operator.returns === 'boolean') return op.profile(run).steps;
      const plan = op.plan(run);
      const { steps } = plan;
      plan.dispose();
      return steps;
    });
  } catch (error) {
    if (['UNSUPPORTED_DTYPE', 'INVALID_ARGUMENT'].includes(error.code)) return null;
    // Whether rows can be seen as another dtype depends on their own.
    if (operator.name === 'view' && error.code === 'SHAPE_MISMATCH') return null;
    throw error;
  }
}

/** The engine that these calls of one dtype show, or else what stands in the way of listing one. */
function observedEngine(op, operator, calls) {
  const plansOf = (some) =>
    some.map((call) => ({ call, steps: stepsOf(op, operator, call) })).filter(({ steps }) => steps);

  const typical = plansOf(calls.filter((call) => isTypical(operator, call)));
  if (typical.length === 0) return 'refused';
  const working = typical.filter(({ steps }) => steps.length > 0);
  if (working.length === 0) return 'no steps';
  if (working.every(({ steps }) => steps.some(onAiCpu))) return 'aicpu';

  const others = plansOf(calls.filter((call) => !isTypical(operator, call)));
  const [stray] = [...working, ...others].flatMap(({ call, steps }) =>
    steps.filter((step) => onAiCpu(step) && !isExcused(step, call)),
  );
  return stray ? `aicore, but not for ${stray.primitives}: ${stray.reason}` : 'aicore';
}

const listedEngine = ({ name, engines }, dtype) =>
  ['empty', 'emptyLike'].includes(name) ? 'no steps' : (engines[dtype] ?? 'refused');

/** An operator without a call that works shows as refused, so none can go uncovered. */
function expectListedEngines(op, operators, dtype) {
  const tabulate = (engineOf) =>
    operators
      .filter(({ dtypes }) => dtypes.includes(dtype))
      .map((operator) => `${operator.name}: ${engineOf(operator)}`);
  const observed = tabulate((each) => observedEngine(op, each, typedCalls(each, dtype)));
  expect(observed).toEqual(tabulate((each) => listedEngine(each, dtype)));
}

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test('each dtype of each operator has an engine, and is among those tried here', () => {
    for (const { name, dtypes, engines } of op.operators) {
      expect([name, ALL.filter((dtype) => engines[dtype]).sort()]).toEqual([
        name,
        dtypes.toSorted(),
      ]);
    }
  });

  test.each(ALL)('every operator runs %s where it says', (dtype) => {
    expectListedEngines(op, op.operators, dtype);
  });
});

test.each(CHIPS)('%s runs what it routes differently where it says', async (platform) => {
  const [op, usual] = await Promise.all([createRuntime({ platform }), createRuntime()]);
  const rerouted = op.operators.filter(({ engines }, i) =>
    ALL.some((dtype) => engines[dtype] !== usual.operators[i].engines[dtype]),
  );
  expect(rerouted).not.toEqual([]);
  for (const dtype of ALL) expectListedEngines(op, rerouted, dtype);
});

test('a step names a composite once, and the primitives that it is made of', async () => {
  const op = await createRuntime();
  const { steps } = op.plan((x) => x.rsqrt(), [op.ones([64])]);
  expect(steps).toMatchObject([{ ops: ['rsqrt'], primitives: ['sqrt', 'div'] }]);
});
