// In the order of C++'s DType.
const STORAGE = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex32: Uint16Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

/**
 * The type of a tensor's elements.
 * @useDeclaredType
 */
export type DType = keyof typeof STORAGE;

/** How elements are stored: half floats as their bits, and complex numbers as pairs. */
export type StorageArray =
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** The one that stores a given dtype. */
export type StorageOf<D extends DType> = (typeof STORAGE)[D]['prototype'];

/** A typed array of any kind. */
export type TypedArray = ArrayBufferView & ArrayLike<number | bigint>;

/** @internal */
export interface StorageType {
  new (length: number): StorageArray;
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): StorageArray;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

/** @internal */
export const DTYPES = Object.keys(STORAGE) as DType[];

/** @internal */
export const storageOf = (dtype: DType): StorageType => STORAGE[dtype];

/** @internal Items of the storage array per element. */
export const partsOf = (dtype: DType): number => (dtype.startsWith('complex') ? 2 : 1);
