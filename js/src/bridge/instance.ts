// One instance of the module: its exports, its heap, and how its answers are read.
import { refuse } from '../checks.ts';
import { type ErrorCode, OplaneError } from '../errors.ts';
import type { Native } from './native.ts';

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
  'SINGULAR_MATRIX',
  'NOT_POSITIVE_DEFINITE',
  'NO_CONVERGENCE',
];

// What a callback may still do, since it neither allocates nor frees: ask for a shape, abort a run.
const HARMLESS: unknown[] = ['describeTensor', 'numbersAddress', 'cancel'];

export class Instance {
  /** Do not keep it: `isolate` replaces it for a while. */
  native: Native;
  readonly memory: WebAssembly.Memory;
  /** The bytes that the memory can grow to. */
  readonly heapLimit: number;
  /** While a callback runs, throws the error for calling the runtime from it. */
  refuseReentry: (() => never) | undefined = undefined;

  constructor(native: Native, memory: WebAssembly.Memory, heapLimit: number) {
    this.native = native;
    this.memory = memory;
    this.heapLimit = heapLimit;
  }

  /** Returns what a native function did, or throws its error. */
  check(status: number, caller: string): number {
    if (status < 0) throw this.failure(status, caller);
    return status;
  }

  /** The result of a native function that gives JSON. */
  json<T>(status: number, caller: string): T {
    this.check(status, caller);
    return JSON.parse(this.native.UTF8ToString(this.native.textAddress()));
  }

  /**
   * Runs the callback `name` of the operator `caller`. The module is in the middle of a call, and
   * has lent its heap, so all that could disturb it is refused. Other calls pay nothing for this.
   */
  isolate<T>(caller: string, name: string, callback: () => T): T {
    this.refuseReentry?.();
    const { native } = this;
    const refuseCall = () =>
      refuse(caller, `'${name}' called the runtime; expected it to use only its arguments`);
    this.refuseReentry = refuseCall;
    this.native = new Proxy(native, {
      get: (_, key: keyof Native) => (HARMLESS.includes(key) ? native[key] : refuseCall),
    });
    try {
      return callback();
    } finally {
      this.native = native;
      this.refuseReentry = undefined;
    }
  }

  /** The error of the native function that has just failed. */
  protected failure(status: number, caller: string): OplaneError {
    const message = this.native.UTF8ToString(this.native.errorAddress());
    // An operator's own message starts with its name already.
    const names = [caller, caller.replace(/_$/, ''), `${caller}_`];
    const prefix = names.map((name) => `${name}: `).find((text) => message.startsWith(text));
    return new OplaneError(CODES[-status - 1], `${caller}: ${message.slice(prefix?.length)}`);
  }
}
