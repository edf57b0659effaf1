// One instance of the module, and the state that the wrapper keeps about it.
import { refuse } from './checks.ts';
import { type ErrorCode, OplaneError } from './errors.ts';
import { Lifetimes } from './lifetimes.ts';
import type { Native } from './native.ts';
import { Request } from './request.ts';
import { Tensor } from './tensor.ts';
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
];

export class Context {
  readonly native: Native;
  readonly memory: WebAssembly.Memory;
  readonly lifetimes: Lifetimes;
  readonly request = new Request(this);
  readonly tracer = new Tracer(this);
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
    this.check(status, caller);
    const { native } = this;
    const ids = new Uint32Array(this.memory.buffer, native.resultsAddress(), native.resultCount());
    const results: Tensor[] = [];
    for (let i = 0; i < ids.length; i++) {
      results.push(targets?.[i]?.id === ids[i] ? targets[i] : new Tensor(this, ids[i]));
    }
    if (this.tracer.enabled) this.tracer.deliver(results.filter((t, i) => t !== targets?.[i]));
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

  private fail(status: number, caller: string): never {
    const message = this.native.UTF8ToString(this.native.errorAddress());
    // An operator's own message starts with its name already.
    const prefix = new RegExp(`^${caller.replace(/_$/, '')}_?: `);
    const error = new OplaneError(CODES[-status - 1], `${caller}: ${message.replace(prefix, '')}`);
    if (this.tracer.enabled) this.tracer.deliver([]);
    throw error;
  }
}
