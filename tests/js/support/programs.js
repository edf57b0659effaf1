// Seeded random programs over operators, dtypes, views and in-place writes.
const fc = require('fast-check');

const DTYPES = [
  'float32',
  'float32',
  'float64',
  'float16',
  'bfloat16',
  'int32',
  'uint8',
  'int64',
  'bool',
  'complex64',
];
const SHAPES = [[5], [4, 4], [2, 3, 4], [33, 33], [3, 150], [400, 3], [72, 72], [1]];
const INPUTS = 3;

const lastDim = (t) => Math.max(t.ndim - 1, 0);

const VIEWS = {
  same: (t) => t,
  flip: (t) => t.flip([0]),
  mirror: (t) => t.flip([-1]),
  transpose: (t) => t.transpose(0, lastDim(t)),
  head: (t) => t.index(':-1'),
  tail: (t) => t.index('1:'),
  even: (t) => t.index('..., ::2'),
  row: (t) => t.index(':1'),
  column: (t) => t.index('..., -1:'),
  flat: (t) => t.reshape([-1]),
};

const method = (name) => (a) => a[name]();
const binary = (name) => (a, b) => a[name](b);
const each = (names, make) => Object.fromEntries(names.map((name) => [name, make(name)]));

// These have the same bits on both engines.
const EXACT = {
  ...each(['neg', 'clone', 'contiguous', 'floor', 'relu', 'isnan', 'neg_'], method),
  ...each(['add', 'sub', 'mul', 'maximum', 'lt', 'bitwiseOr', 'logicalXor'], binary),
  ...each(['add_', 'sub_', 'mul_', 'copy_'], binary),
  scale: (a) => a.mul(3).add(0.5),
  pixels: (a, b) => a.to('uint8').mul(b.to('float32')).add(0.5),
  horner: (a, b) => a.mul(b).add(a).mul(b).add(a),
  normalise: (a, b) => a.sub(b).div(3),
  fill: (a) => a.fill_(2),
  toHalf: (a) => a.to('float16'),
  toInt: (a) => a.to('int32'),
  where: (a, b, op) => op.where(a.gt(0), a, b),
  largest: (a) => a.amax({ dim: -1, keepdim: true }),
  count: (a) => a.countNonzero(),
  select: (a, b) => a.maskedSelect(b.gt(1)).mul(2),
  selectLargest: (a) => a.maskedSelect(a.eq(a.amax())),
  lookUp: (a, b) => a.reshape([-1]).indexSelect(0, b.reshape([-1]).nonzero().select(1, 0)),
  cat: (a, b, op) => op.cat([a, b]),
};
const INEXACT = {
  ...each(['log1p', 'exp', 'tanh', 'sum', 'mean', 'log1p_'], method),
  columnSums: (a) => a.sum({ dim: 0 }),
  softmax: (a) => a.softmax(-1),
  cumsum: (a) => a.cumsum(0),
};
const OPERATORS = { ...EXACT, ...INEXACT };

/** `back` counts from the newest tensor, so that chains are likely. */
const operand = fc.record({
  back: fc.oneof(fc.nat(1), fc.nat(12)),
  view: fc.oneof(fc.constant('same'), fc.constantFrom(...Object.keys(VIEWS))),
});

/** Each input lies in one of two arrays, at an offset that often makes it overlap another. */
const programs = (operators) =>
  fc.record({
    shape: fc.constantFrom(...SHAPES),
    dtypes: fc.tuple(fc.constantFrom(...DTYPES), fc.constantFrom(...DTYPES)),
    inputs: fc.array(fc.record({ array: fc.nat(1), shift: fc.constantFrom(0, 1, 'apart') }), {
      minLength: INPUTS,
      maxLength: INPUTS,
    }),
    calls: fc.array(
      fc.record({ name: fc.constantFrom(...Object.keys(operators)), a: operand, b: operand }),
      { minLength: 1, maxLength: 12, size: 'max' },
    ),
    results: fc.array(operand, { minLength: 1, maxLength: 3 }),
  });

/** Fresh memory for a program: its two arrays, and its inputs as views of them. */
function memoryOf(op, { shape, dtypes, inputs }, { apart = false } = {}) {
  const size = shape.reduce((product, extent) => product * extent);
  const values = Float32Array.from({ length: (INPUTS + 1) * size }, (_, i) => ((i * 37) % 23) / 4);
  const arrays = dtypes.map((dtype) => op.tensor(values).to(dtype).clone());
  const views = inputs.map(({ array, shift }, i) => {
    const start = apart || shift === 'apart' ? (i + 1) * size : shift;
    return arrays[array].slice(0, start, start + size).reshape(shape);
  });
  return { arrays, inputs: views };
}

/**
 * Runs or records a program, skipping the calls that are refused. Returns its results, and for each
 * call whether it was made; `made` from another evaluation skips the same ones.
 */
function evaluate(op, { calls, results }, inputs, made) {
  const tensors = [...inputs];
  const pick = ({ back }) => tensors.at(-1 - (back % tensors.length));
  const viewOf = (choice) => VIEWS[choice.view](pick(choice));
  const outcomes = calls.map(({ name, a, b }, i) => {
    if (made && !made[i]) return false;
    try {
      tensors.push(OPERATORS[name](viewOf(a), viewOf(b), op));
      return true;
    } catch (error) {
      if (made || error.name !== 'OplaneError') throw error;
      return false;
    }
  });
  return { made: outcomes, results: results.map(pick) };
}

module.exports = { EXACT, OPERATORS, evaluate, memoryOf, programs };
