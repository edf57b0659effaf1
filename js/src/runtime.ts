import { countCores } from '#wasm-source';
import { Arena, type Owned, transfer } from './arena.ts';
import { Context } from './bridge/context.ts';
import { allowUsing } from './bridge/handle.ts';
import { isRelaxed } from './bridge/native.ts';
import type { OperatorInfo } from './bridge/operator-info.ts';
import {
  callSync,
  checkChoice,
  checkInteger,
  checkOptions,
  LONGEST_QUOTE,
  refuseValue,
} from './checks.ts';
import { compile, type Compiled, type CompileOptions } from './compile.ts';
import { define } from './define.ts';
import type { DefinedOperator, Definition, Inferred, UntypedOptions } from './definition.ts';
import { type Facts, factsOf } from './facts.ts';
import {
  type Build,
  compileModule,
  failure,
  LEAST_MEMORY,
  load,
  MOST_MEMORY,
  PLAIN_BUILD,
  relaxedIfPossible,
  threadedBuild,
} from './load.ts';
import type { OperatorFunctions } from './operators.generated.ts';
import { addOperators, addPackageMethods, describeOperator } from './operators.ts';
import { type Plan, plan, type Tensors } from './plan.ts';
import { type Profile, profile } from './profile.ts';
import { Stream } from './stream.ts';
import type { Tensor } from './tensor.ts';
import type { Thread, ThreadedNative } from './threads/host.ts';
import { startThreads, threadCount, withWorkers } from './threads/start.ts';
import { DTYPES } from './values/dtypes.ts';
import { type FloatScalar, scalar } from './values/scalars.ts';
import { type TensorData, type TensorOptions, upload } from './upload.ts';
import { Workspace } from './workspace.ts';

/** A table of which engine runs each operator and dtype. */
export type Platform =
  'simd128' | 'relaxed128' | 'scalar' | 'ascend910' | 'ascend910b' | 'ascend950';

/** A `WebAssembly.Module`. Node's types lack that name, and the DOM's give it no members. */
type CompiledModule = object;

/** The settings of `createRuntime`. */
export interface RuntimeOptions {
  /** 'simd128' by default, and in place of 'relaxed128' where the engine or the module lacks that. */
  platform?: Platform;
  /** Up to 64, or one per core. 1 by default, and where threads cannot be had: see `op.threads`. */
  threads?: number | 'auto';
  /** The bytes that the heap may grow to: from 1 MiB to 4 GiB, which is the default. */
  maxMemory?: number;
  /** With 'float', a whole number promotes as a float too, so `bytes.sub(128)` does not wrap. */
  numbers?: 'auto' | 'float';
  /** The dtype of floats where no tensor decides, as `torch.set_default_dtype`. 'float32' by default. */
  defaultDtype?: 'float32' | 'float64';
  /** Where oplane.wasm is, or its bytes, or its compiled module. By default, the package's own. */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView | Response | CompiledModule;
  /** The same for oplane-threads.wasm, which is used instead when there are several threads. */
  threadsWasm?: RuntimeOptions['wasm'];
  /** Gets lines about both phases, as each call returns. */
  logger?: (line: string) => void;
}

/** What a runtime holds. */
export interface MemoryUsage {
  /** Live tensor handles. */
  tensors: number;
  /** In the storage of tensors and workspaces. */
  bytes: number;
  /** Kept to make later calls quicker, and freed before any call runs out of memory. */
  cachedBytes: number;
  /** The size of the heap, which never shrinks. */
  heapBytes: number;
}

/** A heap of tensors, and the operators on them. Its functions need no `this`. */
export interface Runtime extends OperatorFunctions, Facts {
  readonly platform: Platform;
  /** The threads that run operators. */
  readonly threads: number;
  /** Those of its module. */
  readonly operators: readonly OperatorInfo[];

  /**
   * Copies data into a new tensor. A typed array of the dtype's storage type is taken as storage,
   * as are the bytes of an `ArrayBuffer` or a `DataView`. Anything else is converted by value.
   */
  tensor(data: TensorData, options?: TensorOptions): Tensor;
  /** Makes a whole number promote as a float. */
  scalar(value: number, kind: 'float'): FloatScalar;
  /** Makes an operator from two functions, one for each phase. It is not added to the runtime. */
  define<
    Results extends Inferred,
    InferOptions extends object = UntypedOptions,
    RunOptions extends object = InferOptions,
  >(
    definition: Definition<Results, InferOptions, RunOptions>,
  ): DefinedOperator<
    Results,
    string extends keyof InferOptions ? RunOptions : InferOptions & RunOptions
  >;

  /**
   * Phase 1: calls `fn` once with a placeholder for each input, and plans what it does. Nothing is
   * computed. Scalars are frozen now, while captured tensors are read on every run.
   */
  plan<Result extends Tensors | [] | void>(
    fn: (...inputs: Tensor[]) => Result,
    inputs?: readonly Tensor[],
  ): Plan<Result>;
  /**
   * Makes a function that plans `fn` once for each layout of its tensors and each set of its other
   * arguments, and runs that plan.
   */
  compile<Args extends unknown[] = Tensor[], Result extends Tensors | [] | void = Tensor>(
    fn: (...args: Args) => Result,
    options?: CompileOptions,
  ): Compiled<Args, Result>;
  /** Allocates `size` bytes for `plan.run`. */
  workspace(size: number): Workspace;
  /** Makes a stream for `plan.run`. */
  stream(): Stream;

  /** Runs `fn`, and releases the tensors, plans and workspaces that it made but did not return. */
  scope<T>(fn: () => T): T;
  /** Makes an arena, which releases its tensors together and may span an `await`. */
  arena(): Arena;
  /** Takes `value` out of its scope and its arena, and returns it. */
  keep<T extends Owned | (object & Record<keyof T, Owned>)>(value: T): T;
  /** Runs `fn`, and times every step that runs meanwhile. */
  profile<T>(fn: () => T): Profile<T>;
  memory(): MemoryUsage;
  /** Ends its threads and queued runs. After this, the runtime and its tensors are `DISPOSED`. */
  dispose(): void;
  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void;
}

const CREATE = 'createRuntime';
const OPTIONS = [
  'platform',
  'threads',
  'maxMemory',
  'numbers',
  'defaultDtype',
  'wasm',
  'threadsWasm',
  'logger',
];

addPackageMethods();

function runtimeOf(context: Context, platform: Platform, threads: number): Runtime {
  const { memory, lifetimes } = context;
  let operators: OperatorInfo[] | undefined;
  const core: Omit<Runtime, keyof OperatorFunctions | symbol> = {
    platform,
    threads,
    get operators() {
      context.refuseReentry?.();
      return (operators ??= context.declarations.map((_, index) =>
        describeOperator(context, index, 'operators'),
      ));
    },
    ...factsOf(() => core as Runtime),
    tensor: (data, options) => upload(context, data, options),
    scalar,
    define: (definition: unknown) => define(context, definition) as never,
    plan: (fn, inputs) => plan(context, fn, inputs),
    compile: (fn, options) => compile(context, fn as never, options) as never,
    workspace: (size) => new Workspace(context, size),
    stream() {
      context.refuseReentry?.();
      return new Stream(context);
    },
    scope(fn) {
      context.refuseReentry?.();
      return lifetimes.scope(() => callSync('scope', fn));
    },
    arena: () => new Arena(context),
    keep: (value) => transfer(context, 'keep', value),
    profile: (fn) => profile(context, fn),
    memory: () => ({
      tensors: context.native.tensorCount(),
      bytes: context.native.byteCount(),
      cachedBytes: context.native.cachedByteCount(),
      heapBytes: memory.buffer.byteLength,
    }),
    dispose: () => context.dispose(),
  };
  allowUsing(core);
  return addOperators(core, context) as Runtime;
}

/** Loads a runtime. Each has its own heap, and its tensors belong to it alone. */
export async function createRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  checkOptions(CREATE, options, OPTIONS);
  const { platform: wanted = 'simd128', threads = 1, maxMemory = MOST_MEMORY, logger } = options;
  if (typeof wanted !== 'string') refuseValue(CREATE, 'platform', wanted, 'a name');
  const { numbers = 'auto', defaultDtype = 'float32' } = options;
  checkChoice(CREATE, 'numbers', numbers, ['auto', 'float']);
  checkChoice(CREATE, 'defaultDtype', defaultDtype, ['float32', 'float64']);
  const count = await threadCount(threads, countCores);
  checkInteger(CREATE, 'maxMemory', maxMemory, LEAST_MEMORY);
  if (logger !== undefined && typeof logger !== 'function') {
    refuseValue(CREATE, 'logger', logger, 'a function');
  }

  const relaxes = wanted === 'relaxed128';
  const moduleOf = (build: Build, source: unknown) =>
    compileModule(relaxes ? relaxedIfPossible(build) : build, source);

  async function start(build: Build, module: WebAssembly.Module, workers?: Thread[]) {
    if (isRelaxed(module) && !relaxes) throw failure("the module is for the platform 'relaxed128'");
    const platform = relaxes && !isRelaxed(module) ? 'simd128' : wanted;
    const { native, memory, heapLimit } = await load(build, module, maxMemory);
    const context = new Context(native, memory, heapLimit);
    context.defaultDtype = defaultDtype;
    const conventions = [DTYPES.indexOf(defaultDtype), Number(numbers === 'float')] as const;
    context.check(native.open(platform.slice(0, LONGEST_QUOTE), ...conventions), CREATE);
    context.declarations = context.json(native.declareOperators(), CREATE);
    const runtime = runtimeOf(context, platform, workers?.length ?? 1);
    if (workers) context.threads = await startThreads(native as ThreadedNative, memory, workers);
    if (logger) context.tracer.listen(({ line }) => logger(line));
    return runtime;
  }

  if (count > 1) {
    const build = await threadedBuild();
    const module = await moduleOf(build, options.threadsWasm);
    try {
      return await withWorkers(build, count, (workers) => start(build, module, workers));
    } catch (error) {
      // The host refuses workers or shared memory, and 'auto' asks for what it can give.
      if (threads !== 'auto') throw error;
      logger?.(`${(error as Error).message}; using one thread`);
    }
  }
  return start(PLAIN_BUILD, await moduleOf(PLAIN_BUILD, options.wasm));
}
