import { OplaneError } from '../errors.ts';
import type { DType } from '../values/dtypes.ts';

/** An instance of the global class `Name`, or `Otherwise` in a program without the DOM's types. */
export type DomOr<Name extends string, Otherwise> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;

/** Constructs one of the browser's objects, which may be missing here or refuse its arguments. */
export function construct<T>(name: string, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    const problem = name in globalThis ? (cause as Error).message : `there is no ${name} here`;
    throw new OplaneError('INVALID_ARGUMENT', problem, { cause });
  }
}

export function refuseDType(dtype: DType, remedy: string): never {
  throw new OplaneError('UNSUPPORTED_DTYPE', `'tensor' is ${dtype}; ${remedy}`);
}

export function refuseShape(shape: readonly number[], expected: string): never {
  const problem = `'tensor' has shape [${shape.join(', ')}]; expected ${expected}`;
  throw new OplaneError('SHAPE_MISMATCH', problem);
}
