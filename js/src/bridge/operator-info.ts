import type { DType } from '../values/dtypes.ts';
import type { Engine } from './step.ts';

/** A parameter of an operator. */
export interface ParameterInfo {
  name: string;
  /** Such as 'Tensor', 'Scalar' or 'Ints'. */
  type: string;
  /** What else it takes: 'Ints', 'Floats' or 'Values' for nested arrays, 'Subscripts', or ''. */
  shorthand: string;
  /** Its default as written, or ''. */
  fallback: string;
  /** False if it goes in the options object. */
  positional: boolean;
  optional: boolean;
}

/** An operator's declaration, with the engines of this runtime's platform. */
export interface OperatorInfo {
  name: string;
  summary: string;
  parameters: ParameterInfo[];
  returns: string;
  /** Of the input, after promotion. */
  dtypes: DType[];
  /** A dtype that the platform refuses has none. */
  engines: Partial<Record<DType, Engine>>;
  /** The bound on its error in units in the last place; 0 if it is exact. */
  maxUlp: number;
  /** Whether larger inputs may pass `maxUlp`. The manual's page on accuracy says by how much. */
  errorGrows: boolean;
  /** Whether there is `op.name()`. */
  function: boolean;
  /** Whether there is `x.name()`. */
  method: boolean;
  /** Whether there is `x.name_()`. */
  inPlace: boolean;
  /** Whether its result may share its input's storage. */
  view: boolean;
  /** Whether each element of its result comes from the same position of its operands. */
  elementwise: boolean;
}
