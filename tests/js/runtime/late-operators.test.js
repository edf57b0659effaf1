// Every operator, given a size that is found while its plan runs, against the same call made eagerly.
const { inspect } = require('node:util');
const { OplaneError, createRuntime } = require('oplane');
const { Dice } = require('../../reliability/support/dice');
const { NO_TIME_LIMIT, lengthOf } = require('../../reliability/support/settings');
const { mismatch } = require('../support/compare');
const { sizeOf, valuesOf } = require('../support/dtypes');
const { Refusal, readFixtures } = require('../support/fixtures');
const { HostTensor, mapLeaves, readResult } = require('../support/host');
const { Replay } = require('../support/replay');

const CASES_PER_OPERATOR = lengthOf('OPLANE_LATE_CASES', 10);
// How a plan says that it would need the size.
const NEEDS_THE_SIZE = /known only when the plan runs/;
const COUNT_DIFFERS = /index.*differ in a size found while the plan ran/;

let op;
beforeAll(async () => {
  op = await createRuntime();
});

function tensorsIn({ args, options }) {
  const tensors = [];
  mapLeaves([args, options], (leaf) => leaf instanceof HostTensor && tensors.push(leaf));
  return tensors;
}

/** Fixture cases of differing shapes and options whose first tensor has a dimension to shorten. */
function candidates(cases) {
  const outline = (leaf) => String(leaf instanceof HostTensor ? leaf.shape : leaf);
  const keyOf = ({ args, options }) => JSON.stringify(mapLeaves([args, options], outline));
  const usable = cases.filter((entry) => {
    const shape = tensorsIn(entry)[0]?.shape ?? [];
    const isComparable = !(entry.result instanceof Refusal) && !entry.anyValues;
    return isComparable && shape.length > 0 && sizeOf(shape) < 5000;
  });
  return [...new Map(usable.map((entry) => [keyOf(entry), entry])).values()];
}

/** What `action` gives, or else the error that it is refused with. */
function outcome(action) {
  try {
    return { result: readResult(action()) };
  } catch (error) {
    if (!(error instanceof OplaneError)) throw error;
    return { error };
  }
}

const isEmpty = ({ result }) => tensorsIn({ args: result }).every((t) => t.shape.includes(0));

/** The same bits, but that a late inner dimension changes the order in which terms are combined. */
function toleranceFor(entry, dim) {
  const { elementwise } = op.operators.find(({ name }) => name === entry.name) ?? {};
  const keepsOrder = dim === 0 && !['matmul', 'dot'].includes(entry.name);
  if (keepsOrder || elementwise || !entry.inexact) return {};
  const [input] = tensorsIn(entry);
  const terms = Array.from(valuesOf(input), (value) => Math.abs(Number(value))).filter(
    Number.isFinite,
  );
  const scale = new HostTensor('float64', [1], Float64Array.of(Math.max(0, ...terms)));
  return { ulps: () => sizeOf(input.shape), scale, anyZero: true };
}

/** How a plan and an eager call differ with each of `lengths` slices kept along `dim`. */
function disagreements(entry, dim, lengths, tally) {
  const replay = new Replay(op, entry);
  const hosts = tensorsIn(entry);
  const { shape } = hosts[0];
  const inputs = hosts.map((host) => host.upload(op));
  const length = op.tensor(0);
  const call = () => {
    const kept = op.arange(shape[dim]).lt(length).nonzero().select(1, 0);
    // Other tensors follow the first where their size is the same, counting from either end.
    const shortened = (host, n) => {
      const own = [dim + host.shape.length - shape.length, dim].find(
        (each) => host.shape[each] === shape[dim],
      );
      return own === undefined ? inputs[n].clone() : inputs[n].indexSelect(own, kept);
    };
    return replay.call(replay.prepare(shortened));
  };

  let plan;
  const planning = outcome(() => void (plan = op.plan(call, [])));
  if (NEEDS_THE_SIZE.test(planning.error?.message)) return [];
  const problems = lengths.map((value) => {
    length.fill_(value);
    const [eager, planned] = [outcome(call), plan ? outcome(() => plan.run()) : planning];
    tally.compared++;
    // An empty result is not computed, so a plan has no occasion to refuse it.
    if (eager.error && (planned.error || isEmpty(planned))) return undefined;
    // Nor does a call count a mask for one. A plan has, by the time it finds the result empty.
    const hasMask = hosts.slice(1).some((host) => host.dtype === 'bool');
    if (hasMask && COUNT_DIFFERS.test(planned.error?.message) && isEmpty(eager)) return undefined;
    const problem =
      eager.error || planned.error
        ? `only the ${eager.error ? 'call' : 'plan'} fails: ${(eager.error ?? planned.error).message}`
        : mismatch(planned.result, eager.result, toleranceFor(entry, dim));
    const options = inspect(entry.options ?? {});
    return problem && `${hosts[0]} ${options}, ${value} kept along ${dim}: ${problem}`;
  });
  plan?.dispose();
  return problems.filter(Boolean);
}

test(
  'plans with late sizes of 0, 1 and more give what eager calls do',
  () => {
    const dice = new Dice();
    const tally = { compared: 0 };
    const problems = [];
    for (const { name, cases } of readFixtures()) {
      // A plan returns only tensors.
      if (op.operators.find((each) => each.name === name)?.returns === 'boolean') continue;
      const entries = candidates(cases);
      const { elementwise } = op.operators.find((each) => each.name === name) ?? {};
      for (
        let left = elementwise ? 2 : CASES_PER_OPERATOR;
        left > 0 && entries.length > 0;
        left--
      ) {
        const [entry] = entries.splice(dice.below(entries.length), 1);
        tensorsIn(entry)[0].shape.forEach((size, dim) => {
          const lengths = [size, 0, 1, dice.below(size)];
          const found = op.scope(() => disagreements(entry, dim, lengths, tally));
          problems.push(...found.map((problem) => `${name} ${problem}`));
        });
      }
    }
    expect(problems).toEqual([]);
    expect(tally.compared).toBeGreaterThan(2000);
  },
  NO_TIME_LIMIT,
);

test.each([
  ['median of no rows', () => op.tensor(0).nonzero().median({ dim: 1 }).values, [0]],
  [
    'quantile of no rows',
    () => op.zeros([2, 2]).nonzero().to('float32').quantile(2, { dim: 1 }),
    [0],
  ],
  [
    'a selection from no rows',
    () =>
      op
        .zeros([2])
        .nonzero()
        .indexSelect(1, op.tensor([5]).to('int32')),
    [0, 1],
  ],
  ['median of a late matrix', () => op.eye(3).nonzero().median(), []],
  ['unique of a late matrix', () => op.eye(3).nonzero().transpose(0, 1).unique(), [3]],
])('%s is the same in a plan', (_, call, shape) => {
  const planned = HostTensor.read(op.plan(call, []).run());
  expect(planned.shape).toEqual(shape);
  expect(mismatch(planned, HostTensor.read(call()))).toBeUndefined();
});
