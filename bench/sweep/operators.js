// The operators that need more than their description: a domain, or what the peers call them.
import { analysis } from './analysis.js';
import { composites } from './composites.js';
import { BINARY, REDUCED, SCANNED, UNARY } from './layouts.js';
import { reducingNodes, scanningNodes } from './onnx-nodes.js';
import { spelledOut, views } from './spelled-out.js';

/**
 * @typedef {object} Entry
 * @property {string} name The operator.
 * @property {string[]} operands Their domains, from cases.js.
 * @property {import('./layouts.js').Layouts} layouts
 * @property {string[]} [dtypes] Those to sweep, if not all that the operator accepts.
 * @property {boolean} [random] The values cannot be compared, only their number.
 * @property {number} [absoluteTolerance] For results that cancel.
 * @property {boolean} [mayLackPeers] If no peer takes it and agrees, it is timed alone.
 * @property {Record<string, Call>} calls By library; `ort` gives the nodes of a model instead.
 *
 * @callback Call
 * @param {unknown} api The library.
 * @param {unknown[]} tensors
 * @param {import('./cases.js').Context} context
 */

// Columns: oplane, its operands' domains, numpy-ts, tfjs, jax-js, ORT. "=" is oplane's name.
const MAPS = `
  abs               any              =              =             =             Abs
  neg               any              negative       =             negative      Neg
  sign              any              =              =             =             Sign
  signbit           any              =              -             =             -
  square            any              =              =             =             -
  reciprocal        positive         =              =             =             Reciprocal
  sqrt              positive         =              =             =             Sqrt
  rsqrt             positive         -              =             -             -
  exp               any              =              =             =             Exp
  exp2              any              =              -             =             -
  expm1             any              =              =             =             -
  log               positive         =              =             =             Log
  log1p             positive         =              =             =             -
  log2              positive         =              -             =             -
  log10             positive         =              -             =             -
  sin               any              =              =             =             Sin
  cos               any              =              =             =             Cos
  tan               unit             =              =             =             Tan
  asin              unit             =              =             =             Asin
  acos              unit             =              =             =             Acos
  atan              any              =              =             =             Atan
  sinh              any              =              =             =             Sinh
  cosh              any              =              =             =             Cosh
  tanh              any              =              =             =             Tanh
  asinh             any              =              =             =             Asinh
  acosh             positive         =              =             =             Acosh
  atanh             unit             =              =             =             Atanh
  erf               any              -              =             lax.erf       Erf
  erfc              any              -              -             lax.erfc      -
  sigmoid           any              -              =             nn.sigmoid    Sigmoid
  silu              any              -              -             nn.silu       -
  relu              any              -              =             nn.relu       Relu
  floor             any              =              =             =             Floor
  ceil              any              =              =             =             Ceil
  round             any              =              =             =             Round
  trunc             any              =              -             =             -
  isnan             any              =              isNaN         =             IsNaN
  isinf             any              =              isInf         =             IsInf
  isfinite          any              =              isFinite      =             -
  nanToNum          any              nan_to_num     -             =             -
  angle             any              =              -             -             -
  bitwiseNot        any              bitwise_not    -             =             BitwiseNot
  logicalNot        binary           logical_not    -             =             -
  add               any,any          =              =             =             Add
  sub               any,any          subtract       =             subtract      Sub
  mul               any,any          multiply       =             multiply      Mul
  div               any,positive     divide         =             trueDivide    Div
  floorDivide       any,positive     floor_divide   floorDiv      =             -
  remainder         any,positive     =              mod           =             -
  fmod              any,positive     =              -             =             -
  pow               positive,small   power          =             power         Pow
  maximum           any,any          =              =             =             Max
  minimum           any,any          =              =             =             Min
  copysign          any,positive     =              -             =             -
  atan2             any,positive     arctan2        =             =             -
  hypot             any,any          =              -             =             -
  logaddexp         any,any          =              -             =             -
  eq                any,any          equal          equal         equal         Equal
  ne                any,any          not_equal      notEqual      notEqual      -
  lt                any,any          less           less          less          Less
  le                any,any          less_equal     lessEqual     lessEqual     LessOrEqual
  gt                any,any          greater        greater       greater       Greater
  ge                any,any          greater_equal  greaterEqual  greaterEqual  GreaterOrEqual
  isclose           any,any          =              -             -             -
  logicalAnd        binary,binary    logical_and    -             =             -
  logicalOr         binary,binary    logical_or     -             =             -
  logicalXor        binary,binary    logical_xor    -             =             -
  bitwiseAnd        any,any          bitwise_and    =             =             BitwiseAnd
  bitwiseOr         any,any          bitwise_or     -             =             BitwiseOr
  bitwiseXor        any,any          bitwise_xor    -             =             BitwiseXor
  bitwiseLeftShift  any,small        left_shift     -             leftShift     -
  bitwiseRightShift any,small        right_shift    -             rightShift    -
  gcd               any,any          =              -             -             -
  lcm               any,any          =              -             -             -
  ldexp             any,small        =              -             =             -
  logit             fraction         -              -             special.logit -
  where             mask,any,any     =              =             =             Where`;

// Each of these takes a tensor and a dim.
const REDUCTIONS = `
  sum               positive         =              =             =             ReduceSum
  nansum            positive         =              -             =             -
  nanmean           positive         =              -             =             -
  nanmax            any              =              -             =             -
  nanmin            any              =              -             =             -
  nanstd            any              =              -             =             -
  prod              nearOne          =              =             =             ReduceProd
  mean              positive         =              =             =             ReduceMean
  var               any              =              -             var_          -
  std               any              =              -             =             -
  amax              any              =              max           max           ReduceMax
  amin              any              =              min           min           ReduceMin
  argmax            any              =              argMax        =             ArgMax
  argmin            any              =              argMin        =             ArgMin
  all               nearOne          =              -             =             -
  any               zero             =              -             =             -
  countNonzero      binary           count_nonzero  -             =             -
  logsumexp         any              -              logSumExp     nn.logsumexp  ReduceLogSumExp`;
const SCANS = `
  cumsum            positive         =              =             -             CumSum
  cumprod           nearOne          =              =             -             -
  softmax           any              -              =             nn.softmax    Softmax
  logSoftmax        any              -              =             nn.logSoftmax LogSoftmax`;

// For integers the peers mean something else by these, or have nothing that broadcasts rightly.
const FLOAT_ONLY = ['reciprocal', 'rsqrt', 'erfc', 'sigmoid', 'atan2', 'logit', 'ldexp'];

const jaxFunction = (api, path) => {
  const [name, module = 'np'] = path.split('.').reverse();
  return api[module][name];
};

/** The entries of a table, given how `ours`, `theirs` and an ONNX operator are called. */
function parse(table, layoutsFor, ours, theirs, nodes) {
  const rows = table.trim().split('\n');
  return rows.map((row) => {
    const [name, domains, ...names] = row.trim().split(/ +/);
    const [numpy, tfjs, jax, ort] = names.map((peer) => peer !== '-' && peer.replace('=', name));
    const operands = domains.split(',');
    const calls = {
      oplane: ours(name),
      numpy: numpy && ((np, tensors, context) => theirs(np[numpy], tensors, context)),
      tfjs: tfjs && ((tf, tensors, context) => theirs(tf[tfjs], tensors, context)),
      jax: jax && ((api, tensors, context) => theirs(jaxFunction(api, jax), tensors, context)),
      ort: ort && ((names, context) => nodes(ort, names, context)),
    };
    const dtypes = FLOAT_ONLY.includes(name) ? ['float32'] : undefined;
    return { name, operands, dtypes, layouts: layoutsFor(operands), calls };
  });
}

const alongDim = (fn, [x], { dim }) => fn(x, dim);

// The peers' variance divides by n.
const reductionOptions = (name) => (name === 'var' || name === 'std' ? { correction: 0 } : {});

const tabled = [
  ...parse(
    MAPS,
    (operands) => (operands.length === 1 ? UNARY : BINARY),
    (name) => (op, tensors) => op[name](...tensors),
    (fn, tensors) => fn(...tensors),
    (type, names) => ({ y: [type, names] }),
  ),
  ...parse(
    REDUCTIONS,
    () => REDUCED,
    (name) => {
      const options = reductionOptions(name);
      return (op, [x], { dim }) => op[name](x, { dim, ...options });
    },
    alongDim,
    reducingNodes,
  ),
  ...parse(
    SCANS,
    () => SCANNED,
    (name) =>
      (op, [x], { dim }) =>
        op[name](x, dim),
    alongDim,
    scanningNodes,
  ),
];

/** @type {Entry[]} */
export const ENTRIES = [...tabled, ...spelledOut, ...views, ...composites, ...analysis];
