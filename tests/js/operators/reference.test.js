// Replays tests/fixtures. For one operator: npm run test:js -- reference.test -t ' log1p$'
const { createRuntime } = require('oplane');
const { readFixtures } = require('../support/fixtures');
const { replay } = require('../support/replay');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const SHOWN_FAILURES = Number(process.env.SHOWN_FAILURES ?? 12);
const fixtures = readFixtures();

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test.each(fixtures.map(({ family, name, cases }) => [family, name, cases]))(
    '%s: %s',
    (_family, _name, cases) => {
      const failures = replay(op, cases);
      if (failures.length === 0) return;
      const shown = failures.slice(0, SHOWN_FAILURES).join('\n');
      throw new Error(`${failures.length} of ${cases.length} cases fail:\n${shown}`);
    },
  );
});

describe('op.operators', () => {
  let operators;
  beforeAll(async () => {
    ({ operators } = await createRuntime());
  });

  test('lists each operator once', () => {
    const names = operators.map(({ name }) => name);
    expect(names).toEqual([...new Set(names)]);
  });

  test('every operator has a fixture', () => {
    // These have no values for PyTorch to give, and have tests of their own.
    const valueless = [
      'empty',
      'emptyLike',
      'rand',
      'randn',
      'randint',
      'randperm',
      'multinomial',
      'bernoulli',
      'normal',
    ];
    const covered = new Set([...valueless, ...fixtures.map(({ name }) => name.replace(/_$/, ''))]);
    const missing = operators.filter(
      ({ name, view }) => !view && !covered.has(name.replace(/_$/, '')),
    );
    expect(missing.map(({ name }) => name)).toEqual([]);
  });

  test('every inexact elementwise operator is held to true values from mpmath', () => {
    // `accuracy` cannot make a complex result from real operands.
    const held = new Set(['polar']);
    for (const { name, cases } of fixtures) {
      // With a scale, the bound is relative to terms that may cancel, and not to the true value.
      if (cases.some(({ residual, scale }) => residual || scale)) held.add(name);
    }
    const missing = operators.filter(
      ({ name, elementwise, maxUlp }) => elementwise && maxUlp > 0 && !held.has(name),
    );
    expect(missing.map(({ name }) => name)).toEqual([]);
  });

  test('no operator states a bound above the ceiling', () => {
    const ceilingOf = (name) => {
      // Not a function of one number: every bin sums the whole signal, in ULP of the largest bin.
      if (/^i?([rh]?fft[2n]?|stft)$/.test(name)) return 16;
      return ['log1p', 'exp', 'log'].includes(name) ? 2 : 4;
    };
    const loose = operators.filter(({ name, maxUlp }) => !(maxUlp <= ceilingOf(name)));
    expect(loose.map(({ name }) => name)).toEqual([]);
  });
});
