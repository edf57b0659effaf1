import { refuse, refuseValue } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { checkDType, checkRuntime, checkTensor, reportAs, type Substitutes } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { type DType, DTYPES } from '../values/dtypes.ts';
import type { TensorData } from '../upload.ts';

/** What is read of an ONNX Runtime tensor. */
export interface OnnxTensor {
  readonly type: string;
  readonly dims: readonly number[];
  readonly data: unknown;
  readonly location?: string;
}

// The others have the same names and storage in ONNX Runtime.
const SUBSTITUTES: Substitutes = {
  bfloat16: 'float32',
  complex32: 'float16',
  complex64: 'float32',
  complex128: 'float64',
};

/** Copies a tensor of ONNX Runtime, such as an output of `session.run`. */
export function fromOnnx(op: Runtime, tensor: OnnxTensor): Tensor {
  const caller = 'fromOnnx';
  checkRuntime(caller, op);
  if (!Array.isArray(tensor?.dims)) refuseValue(caller, 'tensor', tensor, 'an ONNX Runtime tensor');
  const { type, dims: shape, location = 'cpu' } = tensor;
  if (location === 'none') throw new OplaneError('DISPOSED', `${caller}: 'tensor' was disposed`);
  if (!location.startsWith('cpu')) {
    refuse(caller, `'tensor' is in a ${location}; download it first with await tensor.getData()`);
  }
  const dtype = type as DType;
  if (!DTYPES.includes(dtype)) {
    const problem = `'tensor' is ${type}; expected bool, floats, or integers of 8 bits or more`;
    throw new OplaneError('UNSUPPORTED_DTYPE', `${caller}: ${problem}`);
  }
  return reportAs(caller, () => op.tensor(tensor.data as TensorData, { shape, dtype }));
}

/** Whether the module is onnxruntime-node's. */
const isNative = (ort: object): boolean =>
  (ort as { env?: { versions?: { node?: string } } }).env?.versions?.node !== undefined;

/** A copy for `session.run`. `ort` is the module of onnxruntime-web or onnxruntime-node. */
export function toOnnx<Result>(
  ort: { Tensor: new (data: Float32Array, dims?: readonly number[]) => Result },
  tensor: Tensor,
): Result {
  const caller = 'toOnnx';
  if (typeof ort?.Tensor !== 'function') refuseValue(caller, 'ort', ort, "ONNX Runtime's module");
  checkTensor(caller, 'tensor', tensor);
  return reportAs(caller, () => {
    checkDType(caller, 'tensor', tensor, 'ONNX Runtime', SUBSTITUTES);
    const { dtype, shape } = tensor;
    const data = tensor.toTypedArray();
    const copy = Reflect.construct(ort.Tensor, [dtype, data, [...shape]]);
    // Where there is a Float16Array, the constructor rewraps the bits as one. onnxruntime-node's
    // native code takes such an array to be empty, so it is shown the bits.
    if (dtype === 'float16' && isNative(ort)) Object.defineProperty(copy, 'data', { value: data });
    return copy;
  });
}
