// op.tensor: copies JavaScript's data into the heap.
import type { Context } from './bridge/context.ts';
import { readAddress, sizeOf } from './bridge/layout.ts';
import { checkOptions, refuse } from './checks.ts';
import { OplaneError } from './errors.ts';
import { Tensor } from './tensor.ts';
import { checkedDType, checkedShape } from './values/descriptions.ts';
import { type DType, DTYPES, type TypedArray } from './values/dtypes.ts';
import type { Packed } from './values/nested.ts';
import { pack } from './values/pack.ts';
import type { Scalar } from './values/scalars.ts';

/** A scalar or a typed array, nested arrays of either, or raw bytes. */
export type TensorData = Rows | ArrayBufferLike | DataView;
type Rows = Scalar | TypedArray | readonly Rows[];

/** How `op.tensor` reads its data. */
export interface TensorOptions {
  /** By default that of the nested arrays, or one dimension. */
  shape?: readonly number[];
  /** By default the typed array's own, uint8 for raw bytes, or else as the values suggest. */
  dtype?: DType;
  /** The step along each dimension of `shape`, in elements. Row-major by default. */
  strides?: readonly number[];
  /** The position of the first element in the data. */
  offset?: number;
}

const OPTIONS = ['shape', 'dtype', 'strides', 'offset'];

function copyIn(context: Context, { chunks, held }: Packed, shape: readonly number[]): Tensor {
  // The data may lie in this heap, and is then detached if allocating makes it grow.
  const before = context.memory.buffer;
  const places = chunks.map(({ buffer, byteOffset, byteLength }) => ({
    buffer,
    byteOffset,
    byteLength,
  }));

  const request = context.request.begin('tensor');
  const { serial } = request;
  for (const extent of shape) request.integer(extent);
  const status = context.native.allocate(DTYPES.indexOf(held), request.end(serial, 'tensor'));
  const tensor = new Tensor(context, context.check(status, 'tensor'));

  const heap = context.memory.buffer;
  let address = readAddress(context, tensor.id, 'tensor');
  for (const { buffer, byteOffset, byteLength } of places) {
    const bytes = new Uint8Array(buffer === before ? heap : buffer, byteOffset, byteLength);
    new Uint8Array(heap, address, byteLength).set(bytes);
    address += byteLength;
  }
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

/** @internal */
export function uploadDense(context: Context, packed: Packed, shape = packed.shape): Tensor {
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
  if (dtype !== undefined) checkedDType('tensor', 'dtype', dtype);
  const packed = pack(data, context.defaultDtype, dtype);
  const count = sizeOf(packed.shape);

  if (strides === undefined && offset === undefined) {
    if (shape !== undefined && sizeOf(shape) !== count) {
      const problem = `'shape' is [${shape.join(', ')}]; expected a shape of ${count} elements`;
      throw new OplaneError('SHAPE_MISMATCH', `tensor: ${problem}, as many as 'data' has`);
    }
    return uploadDense(context, packed, shape);
  }

  if (shape === undefined) refuse('tensor', "'strides' and 'offset' need a 'shape'");
  const steps = strides ?? shape.map((_, dim) => sizeOf(shape.slice(dim + 1)));
  const flat = uploadDense(context, packed, [count]);
  return replace(flat, (t) => t.asStrided(shape, steps, offset ?? 0));
}
