// The text of js/src/operators.generated.ts: the table that the wrapper binds, and its types.

const TYPES = {
  Tensor: 'Operand',
  'Tensor[]': 'readonly Tensor[]',
  Scalar: 'Scalar',
  Int: 'number',
  Ints: 'number | readonly number[]',
  Float: 'number',
  Floats: 'number | readonly number[]',
  Bool: 'boolean',
  DType: 'DType',
  String: 'string',
};

/** What an operator returns, as `kind`: a name or a list of fields. Without `condition`, one tensor. */
export function parseReturns({ name, returns }) {
  const [, condition, kind] = /^(?:(\w+) *\? *)?(.*?)(?: *: *Tensor)?$/.exec(returns);
  if (kind.startsWith('{')) return { kind: kind.match(/\w+(\[]| if \w+)?/g), condition };
  if (['Tensor', 'Tensor[]', 'boolean'].includes(kind)) return { kind, condition };
  throw new Error(`${name}: unknown result "${returns}"`);
}

export const takesOut = ({ view, returns }) => !view && returns !== 'boolean';

const SHORTHANDS = {
  Ints: 'IndexArray',
  Floats: 'ValueArray',
  Values: 'ValueArray',
  Pairs: 'readonly (readonly number[])[]',
  Nulls: 'readonly (number | null)[]',
  Subscripts: 'Subscript | readonly Subscript[]',
};

function typeOf({ name, type, shorthand, literal }) {
  if (literal) return literal;
  const alternatives = type.split('|').map((each) => {
    if (each.startsWith("'") || TYPES[each]) return TYPES[each] ?? each;
    throw new Error(`the parameter "${name}" has the unknown type "${type}"`);
  });
  return [...alternatives, SHORTHANDS[shorthand] ?? []].flat().join(' | ');
}

const takesSubscripts = ({ shorthand }) => shorthand === 'Subscripts';

/** The parameter lists that leaving out optional positional parameters gives, the last first. */
function shortenings(parameters) {
  const last = parameters.findLastIndex(({ positional, optional }) => positional && optional);
  return last < 0 ? [parameters] : [...shortenings(parameters.toSpliced(last, 1)), parameters];
}

/** The outcomes of fields among which some, written `name if option`, must be asked for. */
function byFlags(parameters, fields) {
  const index = fields.findIndex((field) => field.includes(' if '));
  if (index < 0) return [[parameters, fields.length === 1 ? 'Tensor' : fields]];
  const [name, option] = fields[index].split(' if ');
  const fixed = (value) =>
    parameters.map((p) =>
      p.name === option ? { ...p, literal: `${value}`, optional: !value } : p,
    );
  return [
    ...byFlags(fixed(false), fields.toSpliced(index, 1)),
    ...byFlags(fixed(true), fields.with(index, name)),
  ];
}

/** `[parameters, kind]` for each kind of result that a call with `parameters` may have. */
function outcomes(operator, parameters) {
  const { kind, condition } = parseReturns(operator);
  if (!condition) return Array.isArray(kind) ? byFlags(parameters, kind) : [[parameters, kind]];
  const index = parameters.findIndex(({ name }) => name === condition);
  if (index < 0) return [[parameters, 'Tensor']];
  const having = (changes) => parameters.with(index, { ...parameters[index], ...changes });
  if (parameters[index].type === 'Bool') {
    return [
      [having({ literal: 'false' }), 'Tensor'],
      [having({ literal: 'true', optional: false }), kind],
    ];
  }
  const given = [having({ optional: false }), kind];
  return parameters[index].positional
    ? [given]
    : [[parameters.toSpliced(index, 1), 'Tensor'], given];
}

function overload(name, parameters, result, out) {
  const positionals = parameters.filter(({ positional }) => positional);
  if (positionals.length === 1 && takesSubscripts(positionals[0])) {
    return `${name}(...subscripts: Subscript[]): ${result};`;
  }
  const list = positionals.map((p) => `${p.name}: ${typeOf(p)}${p.optional ? ' | undefined' : ''}`);
  // The wrapper fills in the tensors of subscripts.
  const isFilledIn = (p) => p.name === 'tensors' && parameters.some(takesSubscripts);
  const named = parameters.filter((p) => !p.positional && !isFilledIn(p));
  const options = named.map((p) => {
    const comment = p.fallback ? `/** ${p.fallback} by default. */ ` : '';
    return `${comment}${p.name}${p.optional ? '?' : ''}: ${typeOf(p)};`;
  });
  if (out) options.push(`/** Where to write the result. */ out?: ${result};`);
  const mark = named.every(({ optional }) => optional) ? '?' : '';
  if (options.length > 0) list.push(`options${mark}: {\n    ${options.join('\n    ')}\n  }`);
  const areSeveral = result !== 'Tensor' && result !== 'boolean';
  return `${name}(${list.join(', ')}): ${result}${areSeveral ? ' & Releasable' : ''};`;
}

/** The overloads of one form: 'function', 'method' or 'inPlace'. */
function members(operator, form) {
  const inPlace = form === 'inPlace';
  const name = inPlace ? `${operator.name}_` : operator.name;
  const notes = [operator.summary];
  if (inPlace) notes.push('Writes this tensor, and returns it.');
  if (operator.errorGrows) notes.push('Its error grows with the input: see docs/accuracy.md.');
  else if (operator.maxUlp > 0) notes.push(`Within ${operator.maxUlp} ULP.`);
  const comment = `/** ${notes.join(' ').replaceAll('*/', '* /')} */`;

  const own = operator.parameters.filter((p) => form === 'function' || p.name !== 'input');
  return shortenings(own)
    .flatMap((parameters) => outcomes(operator, parameters))
    .map(([parameters, kind]) => {
      const result = Array.isArray(kind)
        ? `{ ${kind.map((f) => f.replace(/(\[])?$/, ': Tensor$1')).join('; ')} }`
        : kind;
      const out = takesOut(operator) && !inPlace;
      return `  ${comment}\n  ${overload(name, parameters, result, out)}`;
    });
}

/** The interfaces OperatorFunctions and TensorMethods. They name types that the package exports. */
export function operatorInterfaces(operators) {
  const membersOf = (...forms) =>
    operators
      .flatMap((operator) => forms.flatMap((f) => (operator[f] ? members(operator, f) : [])))
      .join('\n');
  return `/** The operators, as functions of a runtime. */
export interface OperatorFunctions {
${membersOf('function')}
}

/** The operators, as methods of a tensor. */
export interface TensorMethods {
${membersOf('method', 'inPlace')}
}`;
}

/** The declarations in fewer bytes: for each set of forms, the names with spaces between them. */
function namesByForms(declarations) {
  const names = {};
  for (const [name, forms] of declarations)
    names[forms] = [names[forms] ?? [], name].flat().join(' ');
  return names;
}

/** Both are as the module gave them. */
export function operatorTypes({ operators, declarations }) {
  return `// Written by scripts/generate-operators.mjs from the declarations in src/ops.
import type { DType } from './values/dtypes.ts';
import type { Declaration } from './bridge/declarations.ts';
import type { Scalar } from './values/scalars.ts';
import type { IndexArray, Subscript, ValueArray } from './shorthands.ts';
import type { Operand, Releasable, Tensor } from './tensor.ts';

/** @internal Those of the package's own module, whose methods exist before any runtime does. */
export const DECLARATIONS: Declaration[] = Object.entries(${JSON.stringify(namesByForms(declarations), null, 2)})
  .flatMap(([forms, names]) => names.split(' ').map((name): Declaration => [name, forms]));

${operatorInterfaces(operators)}

declare module './tensor.ts' {
  interface Tensor extends TensorMethods {}
}
`;
}
