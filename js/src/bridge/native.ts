/** The version of the interface below. bindings/module.cpp names the module's. */
export const INTERFACE_VERSION = 1;

const exportsOf = (module: WebAssembly.Module) =>
  WebAssembly.Module.exports(module).map(({ name }) => name);

/** 0 for a module that names none. */
export const interfaceVersionOf = (module: WebAssembly.Module): number =>
  Number(/oplane_interface_(\d+)/.exec(exportsOf(module).join())?.[1] ?? 0);

/** Whether its kernels use relaxed SIMD. */
export const isRelaxed = (module: WebAssembly.Module): boolean =>
  exportsOf(module).includes('oplane_relaxed');

/** HostOperators::Callback. It must not throw. */
type Host = (ticket: number, addresses: number) => boolean;

/**
 * The exports of bindings/. A `length` is that of the request, in words. A function that
 * can fail returns a negated status, and leaves its message at `errorAddress`. One that makes
 * tensors returns the first handle, or 0, and leaves them all at `resultsAddress`.
 */
export interface Native {
  /** Before `open`: how far the memory can grow. */
  limitHeap(pages: number): void;
  open(platform: string, defaultFloat: number, numbersAreFloats: number): number;
  /** Resizes the request, which keeps its contents but may move. */
  reserve(length: number): number;

  allocate(dtype: number, length: number): number;
  allocateWorkspace(bytes: number): number;
  release(kind: number, handle: number): void;
  call(operator: number, length: number): number;

  /** See src/runtime/host_operators.h. Returns the operator to give `callDefined`. */
  define(name: string): number;
  callDefined(operator: number, length: number): number;
  /** Says what the module calls for the work of those operators. */
  setHost(host: Host | undefined): void;

  beginPlan(length: number): number;
  finishPlan(length: number, keepsInputs: number): number;
  endPlan(): void;
  /** Of the dtypes, shapes and strides of the request's tensors. It cannot fail. */
  hashLayouts(length: number): number;
  workspaceSize(plan: number): number;
  run(plan: number, workspace: number, length: number): number;

  /** These are Backlog's and Queue's. */
  enqueue(plan: number, workspace: number, length: number): number;
  cancel(age: number): void;
  advance(): void;
  canCollect(): number;
  collect(): number;
  /** Fails if a queued run uses the tensor. */
  checkIdle(tensor: number): number;

  /**
   * Leaves doubles at `numbersAddress`: the dtype, the address, whether it is contiguous, the late
   * dimension or -1, the rank, and each dimension's size and stride.
   */
  describeTensor(tensor: number): number;
  /** These four leave JSON at `textAddress`. */
  describePlan(plan: number): number;
  describeOperator(operator: number): number;
  declareOperators(): number;
  takeEvents(): number;
  trace(enabled: number): void;

  tensorCount(): number;
  byteCount(): number;
  cachedByteCount(): number;
  resultCount(): number;

  resultsAddress(): number;
  requestAddress(): number;
  numbersAddress(): number;
  textAddress(): number;
  errorAddress(): number;
  UTF8ToString(address: number): string;
}

/** Emscripten's glue, with what Embind puts on it. */
export interface Exports extends Omit<Native, 'call' | 'run' | 'release' | 'setHost'> {
  /** See bindings/call_host.js. */
  host?: Host;
}

/** The plain exports come from the instance, since the threaded glue wraps its own in closures. */
export const nativeOf = (glue: Exports, { exports }: WebAssembly.Instance): Native => ({
  ...glue,
  call: exports.oplane_call as Native['call'],
  run: exports.oplane_run as Native['run'],
  release: exports.oplane_release as Native['release'],
  setHost: (host) => void (glue.host = host),
});
