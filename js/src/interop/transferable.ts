import { refuse, refuseValue, tagOf } from '../checks.ts';
import { byteSize, checkRuntime, checkTensor, isShape, reportAs } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { type DType, DTYPES, storageOf } from '../values/dtypes.ts';

/** A tensor as plain data, for `postMessage` or IndexedDB. */
export interface TransferableTensor {
  dtype: DType;
  shape: number[];
  /** The elements in row-major order, and nothing else. */
  buffer: ArrayBuffer;
}

/** A copy that moves to another thread for free: `postMessage(message, [message.buffer])`. */
export function toTransferable(tensor: Tensor): TransferableTensor {
  checkTensor('toTransferable', 'tensor', tensor);
  return reportAs('toTransferable', () => ({
    dtype: tensor.dtype,
    shape: [...tensor.shape],
    buffer: tensor.toTypedArray().buffer as ArrayBuffer,
  }));
}

/** Copies what `toTransferable` made into any runtime. */
export function fromTransferable(op: Runtime, message: TransferableTensor): Tensor {
  const caller = 'fromTransferable';
  checkRuntime(caller, op);
  const { dtype, shape, buffer } = message ?? {};
  if (!DTYPES.includes(dtype) || !isShape(shape) || tagOf(buffer) !== 'ArrayBuffer') {
    refuseValue(caller, 'message', message, 'the { dtype, shape, buffer } of toTransferable');
  }
  const size = byteSize(dtype, shape);
  if (buffer.byteLength !== size) {
    const found = buffer.byteLength > 0 ? `${buffer.byteLength} bytes` : 'been transferred away';
    refuse(caller, `the buffer has ${found}; expected ${size} bytes for ${dtype} [${shape}]`);
  }
  // An empty buffer that has been transferred away can no longer be viewed.
  const storage = new (storageOf(dtype))(size > 0 ? buffer : new ArrayBuffer(0));
  return reportAs(caller, () => op.tensor(storage, { shape, dtype }));
}
