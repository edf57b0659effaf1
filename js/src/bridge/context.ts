// One instance of the module, and the state that the wrapper keeps about it.
import { refuse } from '../checks.ts';
import { type ErrorCode, OplaneError } from '../errors.ts';
import { Tensor } from '../tensor.ts';
import type { Threads } from '../threads/start.ts';
import { Backlog } from './backlog.ts';
import { Lifetimes } from './lifetimes.ts';
import type { Native } from './native.ts';
import { Request } from './request.ts';
import { Tracer } from './tracer.ts';

// In the order of C++'s Status, after its success.
const CODES: ErrorCode[] = [
  'INVALID_ARGUMENT',
  'UNSUPPORTED_DTYPE',
  'SHAPE_MISMATCH',
  'INDEX_OUT_OF_RANGE',
  'OVERLAP',
  'WORKSPACE_TOO_SMALL',
  'OUT_OF_MEMORY',
  'DISPOSED',
  'BUSY',
  'ABORTED',
];

export class Context {
  readonly native: Native;
  readonly memory: WebAssembly.Memory;
  readonly lifetimes: Lifetimes;
  readonly request = new Request(this);
  readonly tracer = new Tracer(this);
  readonly backlog = new Backlog(this);
  threads: Threads | undefined = undefined;
  disposed = false;
  /** Whether calls are being recorded for `op.plan`. */
  planning = false;

  constructor(native: Native, memory: WebAssembly.Memory) {
    this.native = native;
    this.memory = memory;
    this.lifetimes = new Lifetimes(native);
  }

  /** Returns what a native function did, or throws its error. */
  check(status: number, caller: string): number {
    if (status < 0) this.fail(status, caller);
    return status;
  }

  /** The result of a native function that gives one tensor: `target` if it is that. */
  tensor(status: number, caller: string, target?: Tensor): Tensor {
    const id = this.check(status, caller);
    const result = target !== undefined && target.id === id ? target : new Tensor(this, id);
    if (this.tracer.enabled) this.tracer.deliver(result === target ? [] : [result]);
    return result;
  }

  /** The same for any number of tensors. */
  tensors(status: number, caller: string, targets?: readonly Tensor[]): Tensor[] {
    const results = this.results(status, caller, targets);
    if (this.tracer.enabled) this.tracer.deliver(results.filter((t, i) => t !== targets?.[i]));
    return results;
  }

  /** The same, without calling the logger. */
  results(status: number, caller: string, targets?: readonly Tensor[]): Tensor[] {
    this.check(status, caller);
    const { native } = this;
    const ids = new Uint32Array(this.memory.buffer, native.resultsAddress(), native.resultCount());
    const results: Tensor[] = [];
    for (let i = 0; i < ids.length; i++) {
      results.push(targets?.[i]?.id === ids[i] ? targets[i] : new Tensor(this, ids[i]));
    }
    return results;
  }

  /** The same for none. */
  nothing(status: number, caller: string): undefined {
    this.check(status, caller);
    if (this.tracer.enabled) this.tracer.deliver([]);
  }

  /** The result of a native function that gives JSON. */
  json<T>(status: number, caller: string): T {
    this.check(status, caller);
    return JSON.parse(this.native.UTF8ToString(this.native.textAddress()));
  }

  refuseWhilePlanning(caller: string): void {
    if (!this.planning) return;
    refuse(caller, 'not possible inside op.plan, which only records operators; do it outside');
  }

  /** Refuses to let the wrapper read or write a tensor's memory while that is not safe. */
  checkAccess(id: number, caller: string): void {
    this.refuseWhilePlanning(caller);
    if (this.disposed || !this.backlog.isEmpty) this.check(this.native.checkIdle(id), caller);
  }

  /** Ends the threads, which may be anywhere in the module, and so never calls it again. */
  dispose(): void {
    if (this.disposed) return;
    this.refuseWhilePlanning('dispose');
    this.disposed = true;
    this.threads?.stop();
    const disposed = () => new OplaneError('DISPOSED', 'the runtime was disposed');
    this.backlog.abandon(disposed());
    const refuseCall = () => {
      throw disposed();
    };
    for (const name of Object.keys(this.native)) {
      const isCleanUp = name === 'release' || name === 'trace' || name === 'endPlan';
      Object.assign(this.native, { [name]: isCleanUp ? () => {} : refuseCall });
    }
  }

  private fail(status: number, caller: string): never {
    const message = this.native.UTF8ToString(this.native.errorAddress());
    // An operator's own message starts with its name already.
    const prefix = new RegExp(`^${caller.replace(/_$/, '')}_?: `);
    const error = new OplaneError(CODES[-status - 1], `${caller}: ${message.replace(prefix, '')}`);
    if (this.tracer.enabled) this.tracer.deliver([]);
    throw error;
  }
}
