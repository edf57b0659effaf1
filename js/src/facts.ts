// What can be said of dtypes and shapes without a tensor.
import { checkChoice, checkInteger, refuse, refuseValue } from './checks.ts';
import { OplaneError } from './errors.ts';
import type { OperatorFunctions } from './operators.generated.ts';
import { type Operand, Tensor } from './tensor.ts';
import { type DType, DTYPES, storageOf } from './values/dtypes.ts';

/** The limits of a float dtype, or of the parts of a complex one. */
export interface FloatInfo {
  dtype: DType;
  bits: number;
  /** The distance from 1 to the next number. */
  eps: number;
  max: number;
  min: number;
  /** The least positive number with all its digits. `tiny` is the same. */
  smallestNormal: number;
  tiny: number;
  /** The power of ten that it resolves beside 1. */
  resolution: number;
}

/** The limits of an integer dtype: bigints for one of 64 bits. */
export interface IntegerInfo {
  dtype: DType;
  bits: number;
  max: number | bigint;
  min: number | bigint;
}

/** Questions about dtypes and shapes. */
export interface Facts {
  finfo(dtype: DType): FloatInfo;
  iinfo(dtype: DType): IntegerInfo;
  /** The dtype that tensors and scalars promote to. A dtype's name stands for a tensor. */
  resultType(...operands: (Operand | DType)[]): DType;
  /** Whether a result of one dtype may be written to an `out` of another. */
  canCast(from: DType, to: DType): boolean;
  /** The shape that all of them broadcast to. */
  broadcastShapes(shapes: readonly (number | readonly number[])[]): number[];
}

const FRACTION_BITS: Partial<Record<DType, number>> = { float16: 10, bfloat16: 7, float32: 23, float64: 52 };
const KINDS = ['bool', 'int', 'float', 'complex'];

const bitsOf = (dtype: DType) => 8 * storageOf(dtype).BYTES_PER_ELEMENT;

function kindOf(caller: string, name: string, dtype: DType, allowed = KINDS): number {
  const kind = (each: string) => KINDS.findIndex((word) => each.includes(word));
  checkChoice(caller, name, dtype, DTYPES.filter((each) => allowed.includes(KINDS[kind(each)])));
  return kind(dtype);
}

function finfo(given: DType): FloatInfo {
  const isComplex = kindOf('finfo', 'dtype', given, ['float', 'complex']) === 3;
  const bits = bitsOf(given);
  const dtype = isComplex ? (`float${bits}` as DType) : given;
  const fraction = FRACTION_BITS[dtype]!;
  const highest = 2 ** (bits - fraction - 2) - 1;
  const [eps, tiny] = [2 ** -fraction, 2 ** (1 - highest)];
  const max = (2 - eps) * 2 ** highest;
  const resolution = Number(`1e${Math.ceil(Math.log10(eps))}`);
  return { dtype, bits, eps, max, min: -max, smallestNormal: tiny, tiny, resolution };
}

function iinfo(dtype: DType): IntegerInfo {
  kindOf('iinfo', 'dtype', dtype, ['int']);
  const bits = bitsOf(dtype);
  const min = dtype.startsWith('u') ? 0n : -1n << BigInt(bits - 1);
  const asValue = bits === 64 ? BigInt : Number;
  return { dtype, bits, max: asValue(min + (1n << BigInt(bits)) - 1n), min: asValue(min) };
}

function broadcastShapes(shapes: readonly (number | readonly number[])[]): number[] {
  const caller = 'broadcastShapes';
  if (!Array.isArray(shapes)) refuseValue(caller, 'shapes', shapes, 'an array of shapes');
  const sizes: number[] = [];
  for (const each of shapes) {
    const shape: number[] = [each].flat();
    shape.reverse().forEach((size, back) => {
      checkInteger(caller, 'shapes', size, 0);
      const known = sizes[back] ?? 1;
      if (size !== 1 && known !== 1 && size !== known) {
        const problem = `[${shape.reverse().join(', ')}] meets a size of ${known}`;
        throw new OplaneError('SHAPE_MISMATCH', `${caller}: ${problem}; expected trailing sizes that are equal or 1`);
      }
      sizes[back] = size === 1 ? known : size;
    });
  }
  return sizes.reverse();
}

/** `operators` is asked for them when they are needed. */
export function factsOf(operators: () => OperatorFunctions & { scope<T>(fn: () => T): T }): Facts {
  // The module has the rules of promotion, so it is given stand-ins to choose between.
  function resultType(...operands: (Operand | DType)[]): DType {
    if (operands.length === 0) refuse('resultType', 'got no operands; expected at least one');
    const op = operators();
    const standIn = (operand: Operand | DType) => {
      if (operand instanceof Tensor) return op.empty(operand.ndim > 0 ? [0] : [], { dtype: operand.dtype });
      if (typeof operand !== 'string') return operand;
      kindOf('resultType', 'operands', operand);
      return op.empty([0], { dtype: operand });
    };
    return op.scope(() => {
      const tier = (operand: Operand) => (operand instanceof Tensor ? -operand.ndim : 1);
      const sorted = operands.map(standIn).sort((a, b) => tier(a) - tier(b));
      // A whole number may be too large for the dtype, and only its kind counts.
      const small = sorted.map((each) => (typeof each === 'bigint' ? 0n : Number.isSafeInteger(each) && !Object.is(each, -0) ? 0 : each));
      return small.reduce((sum: Tensor, each) => op.add(sum, each), op.add(small[0], false)).dtype;
    });
  }
  const canCast = (from: DType, to: DType) => kindOf('canCast', 'from', from) <= kindOf('canCast', 'to', to);
  return { finfo, iinfo, resultType, canCast, broadcastShapes };
}
