/** @module oplane */
export type { Arena, Owned } from './arena.ts';
export type { OperatorInfo, ParameterInfo } from './bridge/operator-info.ts';
export type { Engine, Step } from './bridge/step.ts';
export type { Compiled, CompileOptions } from './compile.ts';
export type { DType, StorageArray, StorageOf, TypedArray } from './values/dtypes.ts';
export type { DefinedOperator, Definition, Elements, TensorDescription } from './definition.ts';
export { type ErrorCode, OplaneError } from './errors.ts';
export type { Facts, FloatInfo, IntegerInfo } from './facts.ts';
export type { OperatorFunctions, TensorMethods } from './operators.generated.ts';
export type { Outs, Plan, Region, RunOptions, RunResult, Tensors } from './plan.ts';
export type { Profile, ProfiledStep } from './profile.ts';
export {
  createRuntime,
  type MemoryUsage,
  type Platform,
  type Runtime,
  type RuntimeOptions,
} from './runtime.ts';
export type {
  Complex,
  FloatScalar,
  JsonValue,
  Nested,
  NestedAt,
  Scalar,
  Value,
} from './values/scalars.ts';
export type { ArrayOf, IndexArray, Subscript, ValueArray } from './shorthands.ts';
export type { Stream } from './stream.ts';
export { type Operand, type Releasable, Tensor } from './tensor.ts';
export type { TensorData, TensorOptions } from './upload.ts';
export type { Workspace } from './workspace.ts';
