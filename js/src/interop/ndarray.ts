import { sizeOf } from '../bridge/layout.ts';
import { refuseValue } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import {
  checkDType,
  checkRuntime,
  checkTensor,
  isShape,
  reportAs,
  type Substitutes,
} from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import type { DType, StorageArray } from '../values/dtypes.ts';
import type { TensorData } from '../upload.ts';

/** What is read of a scijs `ndarray`. */
export interface NdarrayView {
  readonly data: ArrayLike<unknown> | { readonly length: number; get(index: number): unknown };
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

const FROM = 'fromNdarray';
const SUBSTITUTES: Substitutes = {
  float16: 'float32',
  bfloat16: 'float32',
  complex32: 'float32',
  complex64: 'float32',
  complex128: 'float64',
};

function checkView(view: NdarrayView): void {
  const { data, shape, stride, offset } = view ?? {};
  const isLaidOut = isShape(shape) && Array.isArray(stride) && stride.length === shape.length;
  if (isLaidOut && [data?.length, offset, ...stride].every(Number.isSafeInteger)) return;
  refuseValue(FROM, 'view', view, 'an ndarray, with data, shape, stride and offset');
}

/** The part of its data that a view reaches. */
function spanOf({ data, shape, stride, offset }: NdarrayView): { start: number; end: number } {
  if (sizeOf(shape) === 0) return { start: 0, end: 0 };
  const reaches = shape.map((extent, dim) => (extent - 1) * stride[dim]);
  const start = reaches.reduce((sum, reach) => sum + Math.min(reach, 0), offset);
  const end = reaches.reduce((sum, reach) => sum + Math.max(reach, 0), offset + 1);
  if (start >= 0 && end <= data.length) return { start, end };
  const problem = `'view' reaches elements ${start} to ${end - 1}, and its data has ${data.length}`;
  throw new OplaneError('INDEX_OUT_OF_RANGE', `${FROM}: ${problem}`);
}

function cut({ data }: NdarrayView, start: number, end: number): [TensorData, DType | undefined] {
  if (ArrayBuffer.isView(data)) return [(data as StorageArray).subarray(start, end), undefined];
  const at = (i: number) => ('get' in data ? data.get(start + i) : data[start + i]);
  const values = Array.from({ length: end - start }, (_, i) => at(i));
  // JavaScript's numbers are doubles, and a conversion should lose nothing.
  const areNumbers = values.every((value) => typeof value === 'number');
  return [values as TensorData, areNumbers ? 'float64' : undefined];
}

/** Copies the data that a scijs `ndarray` reaches, into a tensor with the same strides. */
export function fromNdarray(op: Runtime, view: NdarrayView): Tensor {
  checkRuntime(FROM, op);
  checkView(view);
  const { start, end } = spanOf(view);
  const [data, dtype] = cut(view, start, end);
  const layout = end > start && { strides: view.stride, offset: view.offset - start };
  return reportAs(FROM, () => op.tensor(data, { shape: view.shape, dtype, ...layout }));
}

/** A row-major copy, made with `ndarray`, the package's function. Bools become bytes. */
export function toNdarray<Result>(
  ndarray: (data: Float32Array, shape: number[]) => Result,
  tensor: Tensor,
): Result {
  const caller = 'toNdarray';
  if (typeof ndarray !== 'function') {
    refuseValue(caller, 'ndarray', ndarray, "the function that the package 'ndarray' exports");
  }
  checkTensor(caller, 'tensor', tensor);
  return reportAs(caller, () => {
    checkDType(caller, 'tensor', tensor, 'ndarray', SUBSTITUTES);
    return Reflect.apply(ndarray, undefined, [tensor.toTypedArray(), [...tensor.shape]]);
  });
}
