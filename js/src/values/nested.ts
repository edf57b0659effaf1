// Packs nested arrays of JavaScript values into a typed array.
import { MAX_RANK } from '../bridge/layout.ts';
import { refuse, refuseValue } from '../checks.ts';
import { type DType, type StorageArray, storageOf } from './dtypes.ts';
import { checkNestedSize } from './elements.ts';
import { type Complex, FloatScalar, isComplex, type Value } from './scalars.ts';

/** Elements in JavaScript's memory, on their way to a tensor. */
export interface Packed {
  storage: StorageArray;
  /** The dtype that `storage` holds. */
  held: DType;
  /** The dtype that the tensor is to have. */
  dtype: DType;
  shape: readonly number[];
}

// What each kind of value becomes. A later kind absorbs an earlier one.
const KINDS = ['boolean', 'bigint', 'number', 'object'];
const DEFAULTS: DType[] = ['bool', 'int64', 'float32', 'complex64'];

function shapeOf(data: unknown): number[] {
  const shape: number[] = [];
  for (let row = data; Array.isArray(row); row = row[0]) {
    if (shape.push(row.length) <= MAX_RANK) continue;
    refuse('tensor', `'data' is cyclic or too deep; expected a rank of at most ${MAX_RANK}`);
  }
  return shape;
}

function flatten(data: unknown, shape: number[]): Value[] {
  const values: Value[] = [];
  const path: number[] = [];
  const reject = (dim: number, item: unknown, expected: string) => {
    const indices = path.slice(0, dim).map((i) => `[${i}]`);
    refuseValue('tensor', `data${indices.join('')}`, item, expected);
  };
  const visit = (item: unknown, dim: number) => {
    if (dim < shape.length) {
      if (!Array.isArray(item) || item.length !== shape[dim]) {
        return reject(dim, item, `an array of length ${shape[dim]}, like the first`);
      }
      for (path[dim] = 0; path[dim] < shape[dim]; path[dim]++) visit(item[path[dim]], dim + 1);
    } else if (typeof item === 'number' || typeof item === 'bigint' || typeof item === 'boolean') {
      values.push(item);
    } else if (item instanceof FloatScalar) {
      values.push(item.value);
    } else if (isComplex(item)) {
      values.push(item);
    } else {
      const kinds = 'a number, bigint, boolean or {re, im}';
      reject(dim, item, dim > 0 ? kinds : `a typed array, nested arrays, ${kinds}`);
    }
  };
  visit(data, 0);
  return values;
}

function inferDType(values: Value[]): DType {
  let kind = -1;
  for (const value of values) {
    if (typeof value !== KINDS[kind]) kind = Math.max(kind, KINDS.indexOf(typeof value));
  }
  return DEFAULTS[kind] ?? 'float32';
}

/** Rounds to odd, so that rounding again to a narrower float is the same as rounding once. */
function toNarrowable(value: bigint): number {
  if (value < 0) return -toNarrowable(-value);
  const excess = BigInt(Math.max(value.toString(2).length - 53, 0));
  const kept = (value >> excess) << excess;
  return Number(kept === value ? kept : kept | (1n << excess));
}

function toInteger(dtype: DType): (value: Value) => number | bigint {
  const bits = 8 * storageOf(dtype).BYTES_PER_ELEMENT;
  const lowest = dtype.startsWith('u') ? 0 : -(2 ** (bits - 1));
  const limit = lowest + 2 ** bits;
  return (value) => {
    const whole = typeof value === 'bigint' ? value : Math.trunc(Number(value));
    if (whole >= lowest && whole < limit) return bits === 64 ? BigInt(whole) : Number(whole);
    const expected = `${BigInt(lowest)} to ${BigInt(limit) - 1n} for ${dtype}`;
    refuse('tensor', `'data' holds ${value}; expected ${expected}`);
  };
}

function toFloat(dtype: DType): (value: Value) => number {
  const narrow = storageOf(dtype) !== Float64Array;
  return (value) => (narrow && typeof value === 'bigint' ? toNarrowable(value) : Number(value));
}

function packComplex(values: Value[], dtype: DType): StorageArray {
  const storage = new Float64Array(2 * values.length);
  const toReal = toFloat(dtype);
  values.forEach((value, i) => {
    const { re, im }: Complex = typeof value === 'object' ? value : { re: toReal(value), im: 0 };
    storage[2 * i] = re;
    storage[2 * i + 1] = im;
  });
  return storage;
}

function packReal(values: Value[], held: DType, dtype: DType): StorageArray {
  const storage = new (storageOf(held))(values.length);
  let convert: (value: Value) => number | bigint = (value) => (Number(value) === 0 ? 0 : 1);
  if (dtype !== 'bool') convert = dtype.includes('int') ? toInteger(dtype) : toFloat(dtype);
  for (let i = 0; i < values.length; i++) {
    if (typeof values[i] === 'object') {
      refuse('tensor', `'data' holds a complex number; expected real values for ${dtype}`);
    }
    storage[i] = convert(values[i]);
  }
  return storage;
}

export function packNested(data: unknown, wanted?: DType): Packed {
  const shape = shapeOf(data);
  checkNestedSize('tensor', shape, undefined, 'pass a typed array');
  const values = flatten(data, shape);
  const dtype = wanted ?? inferDType(values);
  if (dtype.startsWith('complex')) {
    return { storage: packComplex(values, dtype), held: 'complex128', dtype, shape };
  }
  // The cast kernels round to half floats.
  const held = dtype.endsWith('float16') ? 'float64' : dtype;
  return { storage: packReal(values, held, dtype), held, dtype, shape };
}
