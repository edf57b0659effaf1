// Reads elements from the heap as JavaScript values.
import type { Layout } from '../bridge/layout.ts';
import { refuse } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { type DType, partsOf, type StorageArray, storageOf } from './dtypes.ts';
import type { JsonValue, Nested, Value } from './scalars.ts';

// Roughly what V8 takes for an array that grows by pushing, and for each of its items.
const ROW_BYTES = 160;
const NUMBER_BYTES = 16;
const BOXED_BYTES = 64;
const MOST_NESTED_BYTES = 2 ** 30;

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

function fromBFloat16(bits: number): number {
  floatBits[0] = bits << 16;
  return float[0];
}

function fromFloat16(bits: number): number {
  const magnitude = bits & 0x7fff;
  const sign = bits === magnitude ? 1 : -1;
  if (magnitude >= 0x7c00) return magnitude === 0x7c00 ? sign * Infinity : NaN;
  // In a float32's fields, only the exponent's bias is wrong, for subnormals too.
  floatBits[0] = magnitude << 13;
  return sign * float[0] * 2 ** (127 - 15);
}

function decoderOf(dtype: DType, storage: StorageArray): (index: number) => Value {
  const numbers = storage as ArrayLike<number>;
  switch (dtype) {
    case 'bool':
      return (i) => numbers[i] !== 0;
    case 'float16':
      return (i) => fromFloat16(numbers[i]);
    case 'bfloat16':
      return (i) => fromBFloat16(numbers[i]);
    case 'complex32':
      return (i) => ({ re: fromFloat16(numbers[i]), im: fromFloat16(numbers[i + 1]) });
    case 'complex64':
    case 'complex128':
      return (i) => ({ re: numbers[i], im: numbers[i + 1] });
    default:
      return (i) => storage[i];
  }
}

/** Reads the element at a position, which counts elements from the tensor's first. */
export function readerOf(heap: ArrayBuffer, layout: Layout): (position: number) => Value {
  const Storage = storageOf(layout.dtype);
  const decode = decoderOf(layout.dtype, new Storage(heap));
  const first = layout.address / Storage.BYTES_PER_ELEMENT;
  const parts = partsOf(layout.dtype);
  return (position) => decode(first + position * parts);
}

/** Refuses nested arrays so large that an engine might end the process rather than throw. */
export function checkNestedSize(
  caller: string,
  shape: readonly number[],
  dtype: DType | undefined,
  remedy: string,
): void {
  let [count, bytes] = [1, 0];
  for (const extent of shape) {
    bytes += count * ROW_BYTES;
    count *= extent;
  }
  const isBoxed = dtype !== undefined && /int64|complex/.test(dtype);
  if (bytes + count * (isBoxed ? BOXED_BYTES : NUMBER_BYTES) <= MOST_NESTED_BYTES) return;
  const problem = `shape [${shape.join(', ')}] is too large for nested arrays`;
  throw new OplaneError('OUT_OF_MEMORY', `${caller}: ${problem}; ${remedy}`);
}

/** Each element goes through `convert`. */
export function readNested<Item>(
  heap: ArrayBuffer,
  layout: Layout,
  convert: (value: Value) => Item,
): Nested<Item> {
  const { shape, strides } = layout;
  const read = readerOf(heap, layout);
  const gather = (dim: number, position: number): Nested<Item> => {
    if (dim === shape.length) return convert(read(position));
    const row: Nested<Item>[] = [];
    for (let i = 0; i < shape[dim]; i++) row.push(gather(dim + 1, position + i * strides[dim]));
    return row;
  };
  return gather(0, 0);
}

const isExact = (value: bigint) => value >= -(2 ** 53) && value <= 2 ** 53;

/** Converts the elements of `dtype` to numbers, and refuses what none can stand for. */
export function numberReader(caller: string, dtype: DType): (value: Value) => number {
  if (partsOf(dtype) > 1) {
    const problem = `the tensor is ${dtype}; expected a real one, such as its real() or abs()`;
    throw new OplaneError('UNSUPPORTED_DTYPE', `${caller}: ${problem}`);
  }
  return (value) => {
    if (typeof value !== 'bigint' || isExact(value)) return Number(value);
    refuse(caller, `the tensor holds ${value}; expected at most 2^53 in magnitude. Use toArray()`);
  };
}

const jsonNumber = (value: number | bigint) =>
  (typeof value === 'bigint' ? isExact(value) : Number.isFinite(value))
    ? Number(value)
    : `${value}`;

export function jsonOf(value: Value): JsonValue {
  if (typeof value === 'object') return { re: jsonNumber(value.re), im: jsonNumber(value.im) };
  return typeof value === 'boolean' ? value : jsonNumber(value);
}

/** The storage of a contiguous tensor, in place. */
export function storageView(
  heap: ArrayBuffer,
  { dtype, address, size }: Pick<Layout, 'dtype' | 'address' | 'size'>,
): StorageArray {
  return new (storageOf(dtype))(heap, size > 0 ? address : 0, size * partsOf(dtype));
}
