// Reads elements from the heap as JavaScript values.
import type { Layout } from '../bridge/layout.ts';
import { OplaneError } from '../errors.ts';
import { type DType, partsOf, type StorageArray, storageOf } from './dtypes.ts';
import type { Nested, Value } from './scalars.ts';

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

export function readNested(heap: ArrayBuffer, layout: Layout): Nested {
  const { shape, strides } = layout;
  const read = readerOf(heap, layout);
  const gather = (dim: number, position: number): Nested => {
    if (dim === shape.length) return read(position);
    const row: Nested[] = [];
    for (let i = 0; i < shape[dim]; i++) row.push(gather(dim + 1, position + i * strides[dim]));
    return row;
  };
  return gather(0, 0);
}

/** The storage of a contiguous tensor, in place. */
export function storageView(
  heap: ArrayBuffer,
  { dtype, address, size }: Pick<Layout, 'dtype' | 'address' | 'size'>,
): StorageArray {
  return new (storageOf(dtype))(heap, size > 0 ? address : 0, size * partsOf(dtype));
}
