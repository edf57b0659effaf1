import { type DType, DTYPES, type StorageArray } from '../values/dtypes.ts';
import type { Instance } from './instance.ts';

/** Where a tensor's elements are. Once its size is known, it never changes. */
export interface Layout {
  dtype: DType;
  shape: readonly number[];
  strides: readonly number[];
  size: number;
  /** Of the first element; 0 for a placeholder. */
  address: number;
  contiguous: boolean;
  /** The dimension whose size a placeholder does not know yet, or -1. */
  lateDim: number;
  /** The elements in place, once they have been copied. It is empty after the heap has grown. */
  storage?: StorageArray;
}

const HEADER = 5;
export const MAX_RANK = 8;

export const sizeOf = (shape: readonly number[]): number =>
  shape.reduce((size, extent) => size * extent, 1);

function describe(instance: Instance, id: number, caller: string): Float64Array {
  const { native, memory } = instance;
  instance.check(native.describeTensor(id), caller);
  return new Float64Array(memory.buffer, native.numbersAddress(), HEADER + 2 * MAX_RANK);
}

/** Several times cheaper than the whole layout. */
export const readAddress = (instance: Instance, id: number, caller: string): number =>
  describe(instance, id, caller)[1];

export function readLayout(instance: Instance, id: number, caller: string): Layout {
  const numbers = describe(instance, id, caller);
  const shape: number[] = [];
  const strides: number[] = [];
  for (let dim = 0; dim < numbers[4]; dim++) {
    shape.push(numbers[HEADER + 2 * dim]);
    strides.push(numbers[HEADER + 2 * dim + 1]);
  }
  return {
    dtype: DTYPES[numbers[0]],
    size: sizeOf(shape),
    shape: Object.freeze(shape),
    strides: Object.freeze(strides),
    address: numbers[1],
    contiguous: numbers[2] !== 0,
    lateDim: numbers[3],
  };
}
