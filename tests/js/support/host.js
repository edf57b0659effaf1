const { valuesOf } = require('./dtypes');

/** A row-major tensor in JavaScript's memory: what fixtures hold and what results are read into. */
class HostTensor {
  constructor(dtype, shape, storage) {
    this.dtype = dtype;
    this.shape = shape;
    this.storage = storage;
  }

  static read(tensor) {
    return new HostTensor(tensor.dtype, [...tensor.shape], tensor.toTypedArray());
  }

  upload(op) {
    return op.tensor(this.storage, { shape: this.shape, dtype: this.dtype });
  }

  toString() {
    const values = valuesOf(this);
    const head = Array.from(values.subarray(0, 6), show).join(' ');
    return `${this.dtype}[${this.shape}](${head}${values.length > 6 ? ' …' : ''})`;
  }
}

const show = (value) => (Object.is(value, -0) ? '-0' : String(value));

/** Applies `visit(leaf, key)` to all that is not an array or a plain object. */
function mapLeaves(value, visit, key) {
  if (Array.isArray(value)) return value.map((item, i) => mapLeaves(item, visit, i));
  if (value?.constructor?.name !== 'Object') return visit(value, key);
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, mapLeaves(v, visit, k)]));
}

/** An operator's result with each tensor in it read back. */
function readResult(result) {
  return mapLeaves(result, (leaf) => (leaf?.toTypedArray ? HostTensor.read(leaf) : leaf));
}

module.exports = { HostTensor, mapLeaves, readResult, show };
