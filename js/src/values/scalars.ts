import { refuseValue } from '../checks.ts';

/** A complex number. */
export interface Complex {
  re: number;
  im: number;
}

/** One element as JavaScript holds it. 64-bit integers are bigints. */
export type Value = number | bigint | boolean | Complex;

/** Elements in arrays, one level for each dimension. */
export type Nested<T = Value> = T | Nested<T>[];

/** The same for a rank that is known. */
export type NestedAt<T, Rank extends number, Levels extends 0[] = []> = number extends Rank
  ? Nested<T>
  : Levels['length'] extends Rank
    ? T
    : NestedAt<T, Rank, [...Levels, 0]>[];

/** A number that promotes as a float even when it is whole. Made by `op.scalar`. */
export class FloatScalar {
  /** @internal */
  constructor(value: number) {
    this.value = value;
  }

  readonly value: number;

  get [Symbol.toStringTag](): 'FloatScalar' {
    return 'FloatScalar';
  }
}

/** A value that promotes as a Python scalar does. A safe integer other than -0 is an integer. */
export type Scalar = Value | FloatScalar;

/** @internal */
export function isComplex(value: unknown): value is Complex {
  const parts = value as Partial<Complex> | null | undefined;
  return typeof parts?.re === 'number' && typeof parts.im === 'number';
}

/** @internal */
export function scalar(value: number, kind: 'float'): FloatScalar {
  if (typeof value !== 'number') refuseValue('scalar', 'value', value, 'a number');
  if (kind !== 'float') refuseValue('scalar', 'kind', kind, '"float"');
  return new FloatScalar(value);
}

/** An element in JSON, where a number that it would lose or round is a string. */
export type JsonValue = number | string | boolean | { re: number | string; im: number | string };
