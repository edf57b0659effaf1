// Calls of any operator in any dtype, in the form of fixture cases, for tests that ignore values.
const { sizeOf } = require('./dtypes');
const { Refusal, readFixtures } = require('./fixtures');
const { HostTensor, mapLeaves } = require('./host');

// For the required arguments of an operator without fixtures. Any other is 0.
const PLAUSIBLE = { shape: [2, 2], strides: [2, 1], dims: [1, 0], high: 2, n: 3, numSamples: 2 };
// These keep their dtype, whatever the data's.
const SELECTORS = [
  'condition',
  'mask',
  'index',
  'indices',
  'idxs',
  'pivots',
  'sorter',
  'q',
  'repeats',
];
const OWN_SELECTORS = { embedding: ['input'], interp: ['x', 'xp'] };

/** A tensor without values. */
const blank = (dtype, shape) => new HostTensor(dtype, shape, null);

function madeUpCall({ name, parameters }) {
  const args = parameters
    .filter(({ optional }) => !optional)
    .map(({ name, type }) =>
      type === 'Tensor' ? blank('float32', [2, 2]) : (PLAUSIBLE[name] ?? 0),
    );
  return { name, args };
}

/** A call's arguments, as `{ name, type, value }`. */
function argumentsOf({ parameters }, { args, options }) {
  return parameters
    .map((parameter, i) => ({
      ...parameter,
      value: parameter.positional ? args[i] : options?.[parameter.name],
    }))
    .filter(({ value }) => value !== undefined);
}

/** The operands that decide a call's dtype: tensors, and scalars that stand for them. */
function dataOf(operator, call) {
  const selectors = OWN_SELECTORS[operator.name] ?? SELECTORS;
  return argumentsOf(operator, call)
    .filter(({ name, type }) => type.startsWith('Tensor') && !selectors.includes(name))
    .flatMap(({ value }) => value);
}

/** The same call on data of `dtype` or, if it takes no data, for a result of `dtype`. */
function retyped(operator, call, dtype) {
  const data = dataOf(operator, call);
  if (data.length === 0) return { ...call, options: { ...call.options, dtype } };
  const retype = (leaf) => (data.includes(leaf) ? blank(dtype, leaf.shape) : leaf);
  return { ...call, args: mapLeaves(call.args, retype), options: mapLeaves(call.options, retype) };
}

/** One of each set of calls that differ only in their tensors' dtypes and values. */
function distinct(calls) {
  const outline = (leaf) => (leaf instanceof HostTensor ? `[${leaf.shape}]` : String(leaf));
  const keyOf = ({ args, options }) => JSON.stringify(mapLeaves([args, options], outline));
  return [...new Map(calls.map((call) => [keyOf(call), call])).values()];
}

const fixtures = readFixtures();

function templatesOf(operator) {
  const cases = fixtures
    .filter(({ name }) => name.replace(/_$/, '') === operator.name)
    .flatMap(({ cases }) => cases);
  if (cases.length === 0) return [madeUpCall(operator)];
  const isTensor = (operand) => operand instanceof HostTensor;
  return distinct(
    cases.filter(
      // A scalar operand could promote the call to another dtype.
      (call) => !(call.result instanceof Refusal) && dataOf(operator, call).every(isTensor),
    ),
  );
}

/** It has several values to work on, and no option takes it to another dtype. */
function isTypical(operator, call) {
  const data = dataOf(operator, call);
  if (data.length === 0) return call.result === undefined || sizeOf(call.result.shape) > 1;
  // It may only move its one operand.
  if (operator.name === 'einsum' && data.length === 1) return false;
  // These powers multiply nothing.
  if (operator.name === 'matrixPower' && [0, 1].includes(Number(call.args[1]))) return false;
  return (
    data.every(({ shape }) => sizeOf(shape) > 0) &&
    sizeOf(data[0].shape) > 1 &&
    !call.options?.dtype
  );
}

const templates = new Map();

/** The operator's calls in `dtype`. The options of some may rule that dtype out. */
function typedCalls(operator, dtype) {
  if (!templates.has(operator.name)) templates.set(operator.name, templatesOf(operator));
  return templates.get(operator.name).map((call) => retyped(operator, call, dtype));
}

module.exports = { isTypical, typedCalls };
