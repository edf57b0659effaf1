// Packs nested arrays of JavaScript values into a typed array.
import { MAX_RANK } from '../bridge/layout.ts';
import { refuse, refuseValue } from '../checks.ts';
import { type DType, type StorageArray, storageOf } from './dtypes.ts';
import { checkNestedSize } from './elements.ts';
import { type Complex, FloatScalar, isComplex, type Value } from './scalars.ts';

/** Elements in JavaScript's memory, on their way to a tensor. */
export interface Packed {
  /** Their bytes in order, at any alignment. */
  chunks: ArrayBufferView[];
  /** The dtype that `chunks` hold. */
  held: DType;
  /** The dtype that the tensor is to have. */
  dtype: DType;
  shape: readonly number[];
}

// A later kind of value absorbs an earlier one.
const KINDS = ['boolean', 'bigint', 'number', 'object'];

/** The lengths of the first array at each depth, and what the innermost starts with. */
export function outline(data: unknown): { shape: number[]; first: unknown } {
  const shape: number[] = [];
  let first = data;
  for (; Array.isArray(first); first = first[0]) {
    if (shape.push(first.length) <= MAX_RANK) continue;
    refuse('tensor', `'data' is cyclic or too deep; expected a rank of at most ${MAX_RANK}`);
  }
  return { shape, first };
}

/** What `take` makes of each innermost item, in order. It gives undefined for one not `expected`. */
export function flatten<Item>(
  data: unknown,
  shape: number[],
  take: (item: unknown) => Item | undefined,
  expected: string,
): Item[] {
  checkNestedSize('tensor', shape, undefined, 'pass a typed array');
  const items: Item[] = [];
  const path: number[] = [];
  const reject = (dim: number, item: unknown, wanted: string): never => {
    const indices = path.slice(0, dim).map((i) => `[${i}]`);
    refuseValue('tensor', `data${indices.join('')}`, item, wanted);
  };
  const visit = (item: unknown, dim: number) => {
    if (dim === shape.length) {
      items.push(take(item) ?? reject(dim, item, expected));
    } else if (Array.isArray(item) && item.length === shape[dim]) {
      for (path[dim] = 0; path[dim] < shape[dim]; path[dim]++) visit(item[path[dim]], dim + 1);
    } else {
      reject(dim, item, `an array of length ${shape[dim]}, like the first`);
    }
  };
  visit(data, 0);
  return items;
}

function valueOf(item: unknown): Value | undefined {
  if (typeof item === 'number' || typeof item === 'bigint' || typeof item === 'boolean')
    return item;
  if (item instanceof FloatScalar) return item.value;
  return isComplex(item) ? item : undefined;
}

function inferDType(values: Value[], float: DType): DType {
  let kind = -1;
  for (const value of values) {
    if (typeof value !== KINDS[kind]) kind = Math.max(kind, KINDS.indexOf(typeof value));
  }
  const dtypes: DType[] = [
    'bool',
    'int64',
    float,
    float === 'float64' ? 'complex128' : 'complex64',
  ];
  return dtypes[kind] ?? float;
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

/** Without a dtype that is `wanted`, numbers become `float`. */
export function packNested(data: unknown, shape: number[], float: DType, wanted?: DType): Packed {
  const kinds = 'a number, bigint, boolean or {re, im}';
  const others = shape.length > 0 ? '' : 'a typed array, an ArrayBuffer, nested arrays, ';
  const values = flatten(data, shape, valueOf, others + kinds);
  const dtype = wanted ?? inferDType(values, float);
  if (dtype.startsWith('complex')) {
    return { chunks: [packComplex(values, dtype)], held: 'complex128', dtype, shape };
  }
  // The cast kernels round to half floats.
  const held = dtype.endsWith('float16') ? 'float64' : dtype;
  return { chunks: [packReal(values, held, dtype)], held, dtype, shape };
}
