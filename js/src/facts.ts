// What can be said of dtypes and shapes without a tensor.
import { checkChoice, refuseValue } from './checks.ts';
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

type Runtime = OperatorFunctions & { scope<T>(fn: () => T): T };
type Shapes = Parameters<Facts['broadcastShapes']>[0];

const FRACTION_BITS: Partial<Record<DType, number>> = {
  float16: 10,
  bfloat16: 7,
  float32: 23,
  float64: 52,
};
const KINDS = ['bool', 'int', 'float', 'complex'];

const bitsOf = (dtype: DType) => 8 * storageOf(dtype).BYTES_PER_ELEMENT;

function kindOf(caller: string, name: string, dtype: DType, allowed = KINDS): number {
  const kind = (each: string) => KINDS.findIndex((word) => each.includes(word));
  checkChoice(
    caller,
    name,
    dtype,
    DTYPES.filter((each) => allowed.includes(KINDS[kind(each)])),
  );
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

/** What `question` finds from stand-ins for tensors. The module has the rules, and its refusals. */
function ask<Answer>(op: Runtime, caller: string, name: string, question: () => Answer): Answer {
  try {
    return op.scope(question);
  } catch (error) {
    if (error instanceof OplaneError)
      error.message = error.message
        .replace(/\w+/, caller)
        .replace(/'(dtype|other|shape|tensors)'/g, `'${name}'`);
    throw error;
  }
}

function resultType(op: Runtime, operands: (Operand | DType)[]): DType {
  if (operands.length === 0) refuseValue('resultType', 'operands', operands, 'at least one');
  const empty = (dtype: DType, rank = 0) => op.empty(rank ? [0] : [], { dtype });
  const sum = (terms: Operand[]) => terms.reduce<Tensor>((a, b) => op.add(a, b, {}), empty('bool'));
  // Floats go first, since uint64 and a signed integer would already have made float64.
  const isInteger = ({ dtype }: Tensor) => Number(dtype.includes('int'));
  const sorted = (tensors: Tensor[]) => tensors.sort((a, b) => isInteger(a) - isInteger(b));
  // Each kind gives way to the one before it.
  const [arrays, points, scalars]: [Tensor[], Tensor[], Operand[]] = [[], [], []];
  for (const each of operands) {
    if (typeof each === 'string') arrays.push(empty(each, 1));
    else if (each instanceof Tensor)
      (each.ndim ? arrays : points).push(empty(each.dtype, each.ndim));
    // Only a whole number's kind counts, and its value may not fit the dtype.
    else if (typeof each === 'bigint') scalars.push(1n);
    else scalars.push(each && Number.isSafeInteger(each) ? 1 : each);
  }
  return sum([sum(sorted(arrays)), sum([...sorted(points), ...scalars])]).dtype;
}

function broadcastShapes(op: Runtime, shapes: Shapes): number[] {
  if (!Array.isArray(shapes)) refuseValue('broadcastShapes', 'shapes', shapes, 'an array');
  const point = op.empty([], { dtype: 'bool' });
  return [...op.broadcastTensors([point, ...shapes.map((shape) => point.expand(shape))])[0].shape];
}

/** `runtime` is called only when it is needed. */
export const factsOf = (runtime: () => Runtime): Facts => ({
  finfo,
  iinfo,
  canCast: (from, to) => kindOf('canCast', 'from', from) <= kindOf('canCast', 'to', to),
  resultType: (...operands) =>
    ask(runtime(), 'resultType', 'operands', () => resultType(runtime(), operands)),
  broadcastShapes: (shapes) =>
    ask(runtime(), 'broadcastShapes', 'shapes', () => broadcastShapes(runtime(), shapes)),
});
