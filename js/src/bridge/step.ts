// A step of a plan, as bindings/descriptions.cpp describes it.
import type { DType } from '../values/dtypes.ts';

/** What runs a step: SIMD128 kernels ('aicore') or scalar ones ('aicpu'). */
export type Engine = 'aicore' | 'aicpu';

/** One pass over memory, in which several operators may be fused. */
export interface Step {
  /** The calls that run in it, with their casts and copies. */
  ops: string[];
  /** What those are made of: `rsqrt`, for one, is `sqrt` and `div`. */
  primitives: string[];
  engine: Engine;
  /** Why it runs on that engine. */
  reason: string;
  /** Of its first output. */
  dtype: DType;
  /** Of its first output. A size that is known only after the run shows its capacity. */
  shape: number[];
  /** Read and written. */
  bytes: number;
  /** Whether its cheap primitives now run as loops that were compiled for it. */
  emitted: boolean;
}
