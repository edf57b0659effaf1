// What users pass by mistake, and what they might pass on purpose.
const { DTYPES } = require('../../js/support/dtypes');

/** Thrown by the tests' own getters and callbacks, and so allowed to come out of a call. */
class OwnError extends Error {}

function throwOwn() {
  throw new OwnError();
}

const WHOLE_NUMBERS = [-1, -9, 9, 1e4, 2 ** 16, 1e6, 1e8, 2 ** 30, 2 ** 31 - 1, 2 ** 31, -(2 ** 31)]
  .concat([2 ** 32 - 1, 2 ** 32, 2 ** 32 + 1, 2 ** 52, 2 ** 53 - 1, 2 ** 53, -(2 ** 53)])
  .concat([2 ** 63, -(2 ** 63), 1e300, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 64n - 1n, 2n ** 200n]);
const NUMBERS = [...WHOLE_NUMBERS, NaN, Infinity, -Infinity, -0, 0.5, -2.5, 5e-324];

function nest(depth, wrap) {
  let value = 1;
  for (let i = 0; i < depth; i++) value = wrap(value);
  return value;
}

function cyclic(container, key) {
  container[key] = container;
  return container;
}

function detached() {
  const array = new Float32Array(4);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

const withGetter = (container, key, get) =>
  Object.defineProperty(container, key, { get, enumerable: true });

/** Values that belong to no runtime, by name. */
const JUNK = {
  undefined: undefined,
  null: null,
  true: true,
  symbol: Symbol('junk'),
  function: () => 1,
  'async function': async () => 1,
  'function that throws': throwOwn,
  'function that rejects': () => Promise.reject(new OwnError()),
  promise: Promise.resolve(1),
  'empty string': '',
  'numeric string': '3',
  'odd string': '\0"\\\n{}%s\ud800é',
  'long string': 'x'.repeat(2 ** 22),
  'wordy string': 'x'.repeat(2 ** 12),
  'index string': '99999999999999999999:-99999999999999999999:-9223372036854775808',
  object: {},
  'bare object': Object.create(null),
  'array-like': { length: 2 ** 32, 0: 1 },
  'half a complex number': { re: 1 },
  'complex number': { re: NaN, im: 1e300 },
  'complex number that throws': withGetter({ im: 1 }, 're', throwOwn),
  'boxed number': Object(1),
  date: new Date(0),
  map: new Map([[1, 2]]),
  'empty array': [],
  'ragged array': [[1, 2], [3]],
  'mixed array': [1, 'a', null],
  'sparse array': new Array(2 ** 32 - 1),
  'array of nine': new Array(9).fill(1),
  'long array': new Array(2 ** 12).fill(1),
  'array that throws': withGetter([1, 2], 1, throwOwn),
  'cyclic array': cyclic([], 0),
  'cyclic object': cyclic({}, 'self'),
  'deep array': nest(20_000, (inner) => [inner]),
  'deep object': nest(20_000, (inner) => ({ inner })),
  'one row many times': nest(8, (inner) => new Array(100).fill(inner)),
  'one empty row many times': nest(8, (inner) => (inner === 1 ? [] : new Array(100).fill(inner))),
  'typed array': Int32Array.of(1, 2),
  'detached array': detached(),
  'array buffer': new ArrayBuffer(8),
  'data view': new DataView(new ArrayBuffer(8)),
};

const SHAPES = [[], [1], [3], [3], [0], [3, 3], [3, 3], [2, 3], [3, 0], [2, 3, 3], [1, 2, 3, 3]];
// These cost nothing to make, and tempt a loop over one dimension.
const VAST_AND_EMPTY = [
  [0, 2 ** 31],
  [2 ** 32 - 1, 0],
  [2 ** 16, 0, 2 ** 15],
  [1, 0, 2 ** 15, 2 ** 15],
];

/** Makes arguments for one runtime. Use it inside a scope. */
class Values {
  /** `other` is a second runtime. */
  constructor(op, other, dice) {
    this.op = op;
    this.dice = dice;
    const disposed = (handle) => (handle.dispose(), handle);
    this.junk = {
      ...JUNK,
      'disposed tensor': disposed(op.ones([3])),
      'disposed plan': disposed(op.plan(() => {})),
      'disposed workspace': disposed(op.workspace(64)),
      'foreign tensor': other.ones([3]),
      'foreign workspace': other.workspace(64),
      'foreign stream': other.stream(),
      runtime: other,
    };
    this.names = new Map(Object.entries(this.junk).map(([name, value]) => [value, name]));
    this.pool = Object.values(this.junk);
  }

  tensor(dtype = this.dice.pick(['float32', 'float32', 'int64', 'bool', this.dtype()])) {
    const { op, dice } = this;
    const shape = dice.pick(dice.oneIn(12) ? VAST_AND_EMPTY : SHAPES);
    const value = dtype === 'int64' && dice.oneIn(6) ? dice.pick([-4, 2 ** 32, 2 ** 52]) : 1;
    const tensor = op.full(shape, value, { dtype });
    if (shape.length === 0 || dice.below(4) > 0) return tensor;
    return dice.oneIn(2) ? tensor.flip([0]) : tensor.transpose(0, -1);
  }

  dtype() {
    return this.dice.pick(Object.keys(DTYPES));
  }

  /** A value of a parameter's declared type, with numbers from `number`. */
  ofType(type, number = () => this.dice.below(5) - 1) {
    const { dice } = this;
    const some = () => (dice.oneIn(2) ? number() : 1 + dice.below(3));
    const chosen = dice.pick(type.split('|'));
    if (chosen.startsWith("'")) return chosen.slice(1, -1);
    if (chosen === 'Tensor') return dice.oneIn(8) ? number() : this.tensor();
    if (chosen === 'Tensor[]') return dice.list(1 + dice.below(3), () => this.tensor());
    if (chosen === 'Ints' || chosen === 'Floats') return dice.list(1 + dice.below(4), some);
    if (chosen === 'Bool') return dice.oneIn(2);
    if (chosen === 'DType') return this.dtype();
    if (chosen === 'String') return dice.pick([`${some()}`, `..., ${some()}:${some()}:${some()}`]);
    return number();
  }

  /** The right type with extreme numbers, or anything at all. */
  wrong(type) {
    const { dice } = this;
    if (type && dice.below(3) > 0) return this.ofType(type, () => dice.pick(NUMBERS));
    if (dice.oneIn(8)) return dice.oneIn(2) ? this.tensor() : [this.tensor(), dice.pick(this.pool)];
    return dice.pick(dice.oneIn(4) ? NUMBERS : this.pool);
  }

  /** Text that identifies an argument in a failure. */
  show(value) {
    if (this.names.has(value)) return `<${this.names.get(value)}>`;
    if (Array.isArray(value)) return `[${value.map((item) => this.show(item)).join(', ')}]`;
    if (typeof value !== 'object') return String(value);
    if ('dtype' in value && 'ndim' in value) return `${value.dtype}[${value.shape}]`;
    return `{${Object.entries(value).map(([key, item]) => `${key}: ${this.show(item)}`)}}`;
  }
}

module.exports = { NUMBERS, OwnError, throwOwn, Values, withGetter };
