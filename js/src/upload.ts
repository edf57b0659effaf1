// op.tensor: copies JavaScript's data into the heap.
import type { Context } from './bridge/context.ts';
import { readAddress, sizeOf } from './bridge/layout.ts';
import { checkAttached, checkOptions, refuse, tagOf } from './checks.ts';
import { OplaneError } from './errors.ts';
import { Tensor } from './tensor.ts';
import { checkedDType, checkedShape } from './values/descriptions.ts';
import { type DType, DTYPES, partsOf, type StorageArray, storageOf } from './values/dtypes.ts';
import { type Packed, packNested } from './values/nested.ts';
import type { Scalar } from './values/scalars.ts';

/** A typed array of any kind, a scalar, or nested arrays of scalars. */
export type TensorData = (ArrayBufferView & ArrayLike<number | bigint>) | NestedScalars;
type NestedScalars = Scalar | readonly NestedScalars[];

/** How `op.tensor` reads its data. */
export interface TensorOptions {
  /** By default that of the nested arrays, or one dimension. */
  shape?: readonly number[];
  /** By default the typed array's own, or float32, int64, bool or complex64 by the values. */
  dtype?: DType;
  /** The step along each dimension of `shape`, in elements. Row-major by default. */
  strides?: readonly number[];
  /** The position of the first element in the data. */
  offset?: number;
}

const OPTIONS = ['shape', 'dtype', 'strides', 'offset'];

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

function packTyped(storage: StorageArray, own: DType, dtype = own): Packed {
  checkAttached('tensor', 'data', storage);
  // Bools go through the cast, which makes every non-zero byte a 1.
  const isStorage = dtype !== 'bool' && tagOf(storage) === storageOf(dtype).name;
  const held = isStorage ? dtype : own;
  const length = storage.length / partsOf(held);
  if (!Number.isInteger(length)) {
    refuse('tensor', `'data' has ${storage.length} parts; expected pairs for ${dtype}`);
  }
  return { storage, held, dtype, shape: [length] };
}

function pack(data: unknown, dtype?: DType): Packed {
  if (dtype !== undefined) checkedDType('tensor', 'dtype', dtype);
  const own = ArrayBuffer.isView(data) ? ARRAY_DTYPES[tagOf(data)] : undefined;
  return own ? packTyped(data as StorageArray, own, dtype) : packNested(data, dtype);
}

function copyIn(context: Context, { storage, held }: Packed, shape: readonly number[]): Tensor {
  // The data may lie in this heap, and is then detached if allocating makes it grow.
  const { buffer, byteOffset, byteLength } = storage;
  const inHeap = buffer === context.memory.buffer;

  const request = context.request.begin('tensor');
  const { serial } = request;
  for (const extent of shape) request.integer(extent);
  const status = context.native.allocate(DTYPES.indexOf(held), request.end(serial, 'tensor'));
  const tensor = new Tensor(context, context.check(status, 'tensor'));

  const heap = context.memory.buffer;
  const bytes = new Uint8Array(inHeap ? heap : buffer, byteOffset, byteLength);
  new Uint8Array(heap, readAddress(context, tensor.id, 'tensor'), byteLength).set(bytes);
  return tensor;
}

/** Gives up `tensor` for what `derive` makes of it. */
function replace(tensor: Tensor, derive: (tensor: Tensor) => Tensor): Tensor {
  try {
    return derive(tensor);
  } catch (error) {
    if (!(error instanceof OplaneError)) throw error;
    throw new OplaneError(error.code, error.message.replace(/^\w+/, 'tensor'));
  } finally {
    tensor.dispose();
  }
}

function uploadDense(context: Context, packed: Packed, shape: readonly number[]): Tensor {
  const copy = copyIn(context, packed, shape);
  if (packed.held !== packed.dtype) return replace(copy, (t) => t.to(packed.dtype));
  // A plan may write to it, and each run must start from the data.
  return context.planning ? replace(copy, (t) => t.clone()) : copy;
}

/** @internal */
export function upload(context: Context, data: TensorData, options: TensorOptions = {}): Tensor {
  checkOptions('tensor', options, OPTIONS);
  const { shape: given, dtype, strides, offset } = options;
  const shape = given === undefined ? undefined : checkedShape('tensor', 'shape', given);
  const packed = pack(data, dtype);
  const count = sizeOf(packed.shape);

  if (strides === undefined && offset === undefined) {
    if (shape !== undefined && sizeOf(shape) !== count) {
      const problem = `'shape' is [${shape.join(', ')}]; expected a shape of ${count} elements`;
      throw new OplaneError('SHAPE_MISMATCH', `tensor: ${problem}, as many as 'data' has`);
    }
    return uploadDense(context, packed, shape ?? packed.shape);
  }

  if (shape === undefined) refuse('tensor', "'strides' and 'offset' need a 'shape'");
  const steps = strides ?? shape.map((_, dim) => sizeOf(shape.slice(dim + 1)));
  const flat = uploadDense(context, packed, [count]);
  return replace(flat, (t) => t.asStrided(shape, steps, offset ?? 0));
}
