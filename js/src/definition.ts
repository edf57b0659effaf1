// The types of op.define.
import type { Releasable, Tensor } from './tensor.ts';
import type { DType, StorageOf } from './values/dtypes.ts';

/** What phase 1 knows of an input or a result. */
export interface TensorDescription {
  shape: readonly number[];
  dtype: DType;
}

/** What `infer` returns. The `[]` makes the compiler count the items of an array. */
export type Inferred = TensorDescription | readonly TensorDescription[] | [];

/* eslint-disable @typescript-eslint/no-explicit-any -- Only the author knows these types. */

/** The options of callbacks that do not say what they take. */
export type UntypedOptions = Record<string, any>;

/** Lets a loop use a typed array that holds either numbers or bigints, without saying which. */
interface UntypedStorage {
  [index: number]: any;
  [Symbol.iterator](): IterableIterator<any>;
  fill(value: any, start?: number, end?: number): unknown;
  set(values: ArrayLike<any>, offset?: number): void;
  forEach(visit: (value: any, index: number) => void): void;
  reduce<T = any>(add: (total: T, value: any, index: number) => T, initial?: T): T;
}

/* eslint-enable @typescript-eslint/no-explicit-any */

/** What phase 2 sees of an input or a result. Testing `dtype` narrows `data`. */
export type Elements<D extends DType = DType> = {
  [Each in D]: {
    /** Row-major, in the dtype's storage type. It is valid until `run` returns. */
    data: DType extends D ? UntypedStorage & StorageOf<Each> : StorageOf<Each>;
    shape: readonly number[];
    dtype: Each;
  };
}[D];

type ElementsOf<Result> = Result extends TensorDescription ? Elements<Result['dtype']> : never;

type ElementsOfAll<Results> = Results extends readonly unknown[]
  ? { [I in keyof Results]: ElementsOf<Results[I]> }
  : [ElementsOf<Results>];

type TensorsOf<Results> = Results extends readonly unknown[]
  ? { -readonly [I in keyof Results]: Tensor }
  : Tensor;

/** What `op.define` takes. Both callbacks are synchronous, and neither may call the runtime. */
export interface Definition<
  Results extends Inferred = Inferred,
  InferOptions = UntypedOptions,
  RunOptions = InferOptions,
> {
  /** For messages, plans and profiles. It need not be unique. */
  name: string;
  /** Phase 1: describes the result, or in an array the results. */
  infer: (inputs: TensorDescription[], options: InferOptions) => Results;
  /** Phase 2: fills the results, which start as zeros. It must not write to the inputs. */
  run: (inputs: Elements[], results: ElementsOfAll<Results>, options: RunOptions) => void;
}

type WithOptions<Results, Options> = [
  ...inputs: Tensor[],
  options: Options & { out?: Readonly<TensorsOf<Results>> },
];

/** Joined to another type, a tuple would no longer refuse an index past its end. */
type Several<Results extends readonly unknown[]> = Releasable &
  (number extends Results['length'] ? unknown : { readonly [End in Results['length']]?: never });

/** What `op.define` returns. It takes tensors and then options, which may hold `out`. */
export type DefinedOperator<Results = TensorDescription, Options = UntypedOptions> = (
  ...args: WithOptions<Results, Options> | (Record<never, never> extends Options ? Tensor[] : never)
) => TensorsOf<Results> & (Results extends readonly unknown[] ? Several<Results> : unknown);
