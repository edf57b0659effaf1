import { countCores } from '#wasm-source';
import { Context } from './bridge/context.ts';
import { allowUsing } from './bridge/handle.ts';
import type { OperatorInfo } from './bridge/operator-info.ts';
import { callSync, checkInteger, checkOptions, LONGEST_QUOTE, refuseValue } from './checks.ts';
import { define } from './define.ts';
import type { DefinedOperator, Definition, Inferred, UntypedOptions } from './definition.ts';
import {
  type Build,
  compile,
  LEAST_MEMORY,
  load,
  MOST_MEMORY,
  PLAIN_BUILD,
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
import { type FloatScalar, scalar } from './values/scalars.ts';
import { type TensorData, type TensorOptions, upload } from './upload.ts';
import { Workspace } from './workspace.ts';

/** A table of which engine runs each operator and dtype. */
export type Platform = 'simd128' | 'scalar' | 'ascend910' | 'ascend910b' | 'ascend950';

/** A `WebAssembly.Module`. Node's types lack that name, and the DOM's give it no members. */
type CompiledModule = object;

/** The settings of `createRuntime`. */
export interface RuntimeOptions {
  /** 'simd128' by default. */
  platform?: Platform;
  /** Up to 64, or one per core. 1 by default, and where threads cannot be had: see `op.threads`. */
  threads?: number | 'auto';
  /** The bytes that the heap may grow to: from 1 MiB to 4 GiB, which is the default. */
  maxMemory?: number;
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
export interface Runtime extends OperatorFunctions {
  readonly platform: Platform;
  /** The threads that run operators. */
  readonly threads: number;
  /** Those of its module. */
  readonly operators: readonly OperatorInfo[];

  /**
   * Copies data into a new tensor. A typed array of the dtype's storage type is taken as storage;
   * anything else is converted by value.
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
  /** Allocates `size` bytes for `plan.run`. */
  workspace(size: number): Workspace;
  /** Makes a stream for `plan.run`. */
  stream(): Stream;

  /** Runs `fn`, and releases the tensors, plans and workspaces that it made but did not return. */
  scope<T>(fn: () => T): T;
  /** Runs `fn`, and times every step that runs meanwhile. */
  profile<T>(fn: () => T): Profile<T>;
  memory(): MemoryUsage;
  /** Ends its threads and queued runs. After this, the runtime and its tensors are `DISPOSED`. */
  dispose(): void;
  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void;
}

const CREATE = 'createRuntime';
const OPTIONS = ['platform', 'threads', 'maxMemory', 'wasm', 'threadsWasm', 'logger'];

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
    tensor: (data, options) => upload(context, data, options),
    scalar,
    define: (definition: unknown) => define(context, definition) as never,
    plan: (fn, inputs) => plan(context, fn, inputs),
    workspace: (size) => new Workspace(context, size),
    stream() {
      context.refuseReentry?.();
      return new Stream(context);
    },
    scope(fn) {
      context.refuseReentry?.();
      return lifetimes.scope(() => callSync('scope', fn));
    },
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
  const { platform = 'simd128', threads = 1, maxMemory = MOST_MEMORY, logger } = options;
  if (typeof platform !== 'string') refuseValue(CREATE, 'platform', platform, 'a name');
  const count = await threadCount(threads, countCores);
  checkInteger(CREATE, 'maxMemory', maxMemory, LEAST_MEMORY);
  if (logger !== undefined && typeof logger !== 'function') {
    refuseValue(CREATE, 'logger', logger, 'a function');
  }

  async function start(build: Build, module: WebAssembly.Module, workers?: Thread[]) {
    const { native, memory } = await load(build, module, maxMemory);
    const context = new Context(native, memory);
    context.check(native.open(platform.slice(0, LONGEST_QUOTE)), CREATE);
    context.declarations = context.json(native.declareOperators(), CREATE);
    const runtime = runtimeOf(context, platform, workers?.length ?? 1);
    if (workers) context.threads = await startThreads(native as ThreadedNative, memory, workers);
    if (logger) context.tracer.listen(({ line }) => logger(line));
    return runtime;
  }

  if (count > 1) {
    const build = await threadedBuild();
    const module = await compile(build, options.threadsWasm);
    try {
      return await withWorkers(build, count, (workers) => start(build, module, workers));
    } catch (error) {
      // The host refuses workers or shared memory, and 'auto' asks for what it can give.
      if (threads !== 'auto') throw error;
      logger?.(`${(error as Error).message}; using one thread`);
    }
  }
  return start(PLAIN_BUILD, await compile(PLAIN_BUILD, options.wasm));
}
