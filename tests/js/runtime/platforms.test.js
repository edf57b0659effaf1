const { createRuntime } = require('oplane');
const { ALL, COMPLEXES, INTEGERS } = require('../support/dtypes');
const { expectRefusal } = require('../support/runtime');

const PARTS = { float16: 'complex32', float32: 'complex64', float64: 'complex128' };
const FILLABLE = [
  'bool',
  'uint8',
  'int8',
  'int16',
  'int32',
  'int64',
  'float16',
  'float32',
  'float64',
  'complex64',
  'complex128',
];

// The input dtypes that each chip generation runs on the AI Core, and those that its fill accepts.
const LOG1P = ['float16', 'bfloat16', 'float32'];
const CHIPS = {
  ascend910: {
    log1p: LOG1P,
    bitwiseOr: ['int16', 'int32', 'uint16'],
    complex: [],
    maskedSelect: [],
    fill: FILLABLE,
  },
  ascend910b: {
    log1p: LOG1P,
    bitwiseOr: ['int16', 'int32', 'int64', 'uint16'],
    complex: ['float16', 'float32'],
    maskedSelect: ALL,
    fill: [...FILLABLE, 'bfloat16'],
  },
  ascend950: {
    log1p: LOG1P,
    bitwiseOr: INTEGERS,
    complex: [],
    maskedSelect: ALL,
    fill: [...FILLABLE, 'bfloat16'],
  },
};

// Each operator's call, and the dtypes that it computes in.
const OPERATORS = {
  log1p: [(op, x) => op.log1p(x), [...LOG1P, 'float64', ...COMPLEXES]],
  bitwiseOr: [(op, x) => op.bitwiseOr(x, x), ['bool', ...INTEGERS]],
  complex: [(op, x, dtype) => op.complex(x, x, { dtype }), Object.keys(PARTS)],
  maskedSelect: [(op, x) => op.maskedSelect(x, op.ones([64], { dtype: 'bool' })), ALL],
};

/** The engine of the step that runs `name`, or the code of the refusal. */
function engineOf(op, name, dtype, resultDtype) {
  const [call] = OPERATORS[name];
  try {
    const { steps } = op.plan((x) => call(op, x, resultDtype), [op.ones([64], { dtype })]);
    return steps.find(({ ops }) => ops.includes(name)).engine;
  } catch (error) {
    return error.code ?? error;
  }
}

const tabulate = (dtypes, valueOf) => Object.fromEntries(dtypes.map((d) => [d, valueOf(d)]));

describe.each(Object.entries(CHIPS))('%s', (platform, table) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test.each(Object.entries(OPERATORS))('routes %s by its table', (name, [, dtypes]) => {
    const expected = (dtype) => {
      if (table[name].includes(dtype)) return 'aicore';
      return name === 'complex' && dtype === 'float16' ? 'UNSUPPORTED_DTYPE' : 'aicpu';
    };
    expect(tabulate(dtypes, (d) => engineOf(op, name, d))).toEqual(tabulate(dtypes, expected));
  });

  test('runs an unnatural complex pairing on the AI CPU, which has no complex32', () => {
    for (const [part, natural] of Object.entries(PARTS)) {
      for (const dtype of COMPLEXES.filter((other) => other !== natural)) {
        const expected = dtype === 'complex32' ? 'UNSUPPORTED_DTYPE' : 'aicpu';
        expect([part, dtype, engineOf(op, 'complex', part, dtype)]).toEqual([
          part,
          dtype,
          expected,
        ]);
      }
    }
  });

  test.each(ALL)('restricts fill_ but not full, for %s', (dtype) => {
    const t = op.full([2], 1, { dtype });
    const accepted = table.fill.includes(dtype);
    if (accepted) t.fill_(0);
    else expectRefusal(op, 'UNSUPPORTED_DTYPE', () => t.fill_(0));
    expect(t.to('bool').toArray()).toEqual([!accepted, !accepted]);
  });
});

describe.each([...Object.keys(CHIPS), 'simd128', 'scalar'])('op.operators on %s', (platform) => {
  test.each(Object.entries(OPERATORS))(
    'lists the engines that %s uses',
    async (name, [, dtypes]) => {
      const op = await createRuntime({ platform });
      const { engines } = op.operators.find((operator) => operator.name === name);
      const listed = (dtype) => engines[dtype] ?? 'UNSUPPORTED_DTYPE';
      expect(tabulate(dtypes, listed)).toEqual(tabulate(dtypes, (d) => engineOf(op, name, d)));
    },
  );
});

test('scalar accepts what simd128 does, and uses the AI CPU alone', async () => {
  const [simd, scalar] = await Promise.all([
    createRuntime(),
    createRuntime({ platform: 'scalar' }),
  ]);
  const accepted = ({ operators }) => operators.map(({ name, dtypes }) => [name, dtypes]);
  expect(accepted(scalar)).toEqual(accepted(simd));
  expect(scalar.operators.flatMap(({ engines }) => Object.values(engines))).not.toContain('aicore');

  const fn = (x) => x.transpose(0, 1).contiguous().to('float16').log1p().fill_(1);
  const { steps } = scalar.plan(fn, [scalar.ones([8, 8])]);
  expect([...new Set(steps.map(({ engine }) => engine))]).toEqual(['aicpu']);
});

test('simd128 runs the everyday dtypes on the AI Core', async () => {
  const op = await createRuntime();
  const everyday = [
    ['log1p', 'float32'],
    ['bitwiseOr', 'uint8'],
    ['complex', 'float32'],
    ['maskedSelect', 'float32'],
  ];
  for (const [name, dtype] of everyday)
    expect([name, engineOf(op, name, dtype)]).toEqual([name, 'aicore']);
});
