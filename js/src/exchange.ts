// What oplane/io and oplane/interop share. They use only the public API, and each has its own copy.
import { sizeOf } from './bridge/layout.ts';
import { refuseValue, tagOf } from './checks.ts';
import { OplaneError } from './errors.ts';
import type { Runtime } from './runtime.ts';
import type { Tensor } from './tensor.ts';
import { type DType, partsOf, storageOf } from './values/dtypes.ts';

/** The dtypes that a format or library lacks, each with the one to cast it to. */
export type Substitutes = Partial<Record<DType, DType>>;

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

export const byteSize = (dtype: DType, shape: readonly number[]): number =>
  sizeOf(shape) * partsOf(dtype) * storageOf(dtype).BYTES_PER_ELEMENT;

export const isSize = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

export const isShape = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every(isSize);

/** Reports an error as that of `caller` rather than of the calls it is made of. */
export function rethrowAs(caller: string, error: unknown): never {
  if (!(error instanceof OplaneError)) throw error;
  const message = `${caller}: ${error.message.replace(/^\w+: /, '')}`;
  throw new OplaneError(error.code, message, error.cause ? { cause: error.cause } : undefined);
}

/** Runs `fn`, and reports its errors as those of `caller`. */
export function reportAs<T>(caller: string, fn: () => T): T {
  try {
    return fn();
  } catch (error) {
    rethrowAs(caller, error);
  }
}

export function checkRuntime(caller: string, op: Runtime): void {
  if (typeof op?.scope !== 'function') refuseValue(caller, 'op', op, 'a runtime');
}

export function checkTensor(caller: string, name: string, tensor: Tensor): void {
  if (tagOf(tensor) !== 'Tensor') refuseValue(caller, name, tensor, 'a tensor');
  if (tensor.disposed) throw new OplaneError('DISPOSED', `${caller}: '${name}' was disposed`);
}

export function checkDType(
  caller: string,
  name: string,
  { dtype }: Tensor,
  target: string,
  substitutes: Substitutes,
): void {
  const substitute = substitutes[dtype];
  if (substitute === undefined) return;
  const problem = `'${name}' is ${dtype}, which ${target} lacks; cast it with to('${substitute}')`;
  throw new OplaneError('UNSUPPORTED_DTYPE', `${caller}: ${problem}`);
}

/** Lends `use` a tensor's bytes in row-major order. A contiguous tensor is not copied. */
export function withBytes<T>(tensor: Tensor, use: (bytes: Uint8Array) => T): T {
  const dense = tensor.contiguous();
  try {
    return use(bytesOf(dense.data));
  } finally {
    dense.dispose();
  }
}
