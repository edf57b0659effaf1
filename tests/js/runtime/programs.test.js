const fc = require('fast-check');
const { createRuntime } = require('oplane');
const { mismatch } = require('../support/compare');
const { HostTensor } = require('../support/host');
const { EXACT, OPERATORS, evaluate, memoryOf, programs } = require('../support/programs');

const SETTINGS = { seed: 4, numRuns: Number(process.env.OPLANE_PROGRAMS ?? 400) };

let simd;
let scalar;
beforeAll(async () => {
  [simd, scalar] = await Promise.all([createRuntime(), createRuntime({ platform: 'scalar' })]);
});

/** Everything that a program leaves behind, or the code of the error that its data causes. */
function outcomeOf(op, program, run) {
  return op.scope(() => {
    const { arrays, inputs } = memoryOf(op, program);
    try {
      return [...run(inputs), ...arrays].map((tensor) => HostTensor.read(tensor));
    } catch (error) {
      if (error.name !== 'OplaneError') throw error;
      return error.code;
    }
  });
}

/** Plans on inputs that do not overlap, and runs on ones that may. */
function planned(op, program) {
  let made;
  const outcome = outcomeOf(op, program, (inputs) => {
    const record = (...placeholders) => {
      const evaluation = evaluate(op, program, placeholders);
      made = evaluation.made;
      return evaluation.results;
    };
    return op.plan(record, memoryOf(op, program, { apart: true }).inputs).run({ inputs });
  });
  return { made, outcome };
}

function expectSame(actual, expected) {
  expect(typeof actual).toBe(typeof expected);
  if (typeof expected === 'string') return expect(actual).toBe(expected);
  expect(expected.map((host, i) => mismatch(actual[i], host)).filter(Boolean)).toEqual([]);
}

test('a plan gives the bits that the eager calls do', () => {
  let compared = 0;
  const property = fc.property(programs(OPERATORS), (program) => {
    const { made, outcome } = planned(simd, program);
    const eager = outcomeOf(
      simd,
      program,
      (inputs) => evaluate(simd, program, inputs, made).results,
    );
    // A plan drops a call whose result is unused, and with it the error that its data would cause.
    fc.pre(typeof eager !== 'string' || typeof outcome === 'string');
    expectSame(outcome, eager);
    compared += made.filter(Boolean).length;
  });
  fc.assert(property, SETTINGS);
  expect(compared).toBeGreaterThan(2 * SETTINGS.numRuns);
});

test('simd128 and scalar agree on exact operators', () => {
  const property = fc.property(programs(EXACT), (program) =>
    expectSame(planned(simd, program).outcome, planned(scalar, program).outcome),
  );
  fc.assert(property, SETTINGS);
});
