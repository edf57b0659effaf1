// Finds the elements, the dtype and the shape of whatever `op.tensor` takes.
import { checkAttached, refuse, tagOf } from '../checks.ts';
import { type DType, partsOf, type StorageArray, storageOf } from './dtypes.ts';
import { flatten, outline, type Packed, packNested } from './nested.ts';

const ARRAY_DTYPES: Record<string, DType | undefined> = {
  Int8Array: 'int8',
  Int16Array: 'int16',
  Int32Array: 'int32',
  BigInt64Array: 'int64',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8',
  Uint16Array: 'uint16',
  Uint32Array: 'uint32',
  BigUint64Array: 'uint64',
  Float16Array: 'float16',
  Float32Array: 'float32',
  Float64Array: 'float64',
};

/** The dtype of a typed array's own elements. Anything else has none. */
export const dtypeOfArray = (value: unknown): DType | undefined =>
  ArrayBuffer.isView(value) ? ARRAY_DTYPES[tagOf(value)] : undefined;

/** `rows` are typed arrays of one kind and length, and `outer` is the shape that they lie in. */
function packRows(rows: StorageArray[], outer: number[], own: DType, dtype = own): Packed {
  for (const row of rows) checkAttached('tensor', 'data', row);
  const [first] = rows;
  // Bools go through the cast, which makes every non-zero byte a 1.
  const isStorage = dtype !== 'bool' && tagOf(first) === storageOf(dtype).name;
  const held = isStorage ? dtype : own;
  const length = first.length / partsOf(held);
  if (!Number.isInteger(length)) {
    refuse('tensor', `'data' has ${first.length} parts; expected pairs for ${dtype}`);
  }
  return { chunks: rows, held, dtype, shape: [...outer, length] };
}

function packBytes(data: ArrayBuffer | DataView, dtype: DType = 'uint8'): Packed {
  let bytes: ArrayBufferView;
  try {
    bytes = ArrayBuffer.isView(data) ? data : new DataView(data);
    void bytes.byteLength;
  } catch {
    refuse('tensor', "'data' is detached");
  }
  const width = partsOf(dtype) * storageOf(dtype).BYTES_PER_ELEMENT;
  if (bytes.byteLength % width !== 0) {
    refuse('tensor', `'data' has ${bytes.byteLength} bytes; expected ${width} for each ${dtype}`);
  }
  const held = dtype === 'bool' ? 'uint8' : dtype;
  return { chunks: [bytes], held, dtype, shape: [bytes.byteLength / width] };
}

/** Without a `dtype`, numbers become `float`. */
export function pack(data: unknown, float: DType, dtype?: DType): Packed {
  const { shape, first } = outline(data);
  const own = dtypeOfArray(first);
  if (own !== undefined) {
    const { length } = first as StorageArray;
    const alike = (row: unknown) =>
      dtypeOfArray(row) === own && (row as StorageArray).length === length
        ? (row as StorageArray)
        : undefined;
    const expected = `a typed array of ${length} ${own}, like the first`;
    const rows = first === data ? [first as StorageArray] : flatten(data, shape, alike, expected);
    return packRows(rows, shape, own, dtype);
  }
  const isRaw = first === data && /ArrayBuffer|DataView/.test(tagOf(data));
  return isRaw ? packBytes(data as DataView, dtype) : packNested(data, shape, float, dtype);
}
