// Checks of the shapes and dtypes that a caller gives.
import { MAX_RANK } from '../bridge/layout.ts';
import { checkChoice, checkInteger, refuseValue } from '../checks.ts';
import { type DType, DTYPES } from './dtypes.ts';

/** A copy, which no getter can change after it has been checked. */
export function checkedShape(caller: string, name: string, shape: unknown): number[] {
  if (!Array.isArray(shape) || shape.length > MAX_RANK) {
    refuseValue(caller, name, shape, `an array of sizes, for a rank of at most ${MAX_RANK}`);
  }
  return Array.from(shape, (extent, dim) => {
    checkInteger(caller, `${name}[${dim}]`, extent, 0);
    return extent;
  });
}

export function checkedDType(caller: string, name: string, dtype: unknown): DType {
  checkChoice(caller, name, dtype, DTYPES);
  return dtype as DType;
}
