// An instance of the module, with all the state that the wrapper keeps about it.
import { refuse } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import type { Threads } from '../threads/start.ts';
import type { DType } from '../values/dtypes.ts';
import { Backlog } from './backlog.ts';
import { type Callback, Callbacks } from './callbacks.ts';
import type { Declaration } from './declarations.ts';
import { Instance } from './instance.ts';
import { Lifetimes } from './lifetimes.ts';
import { Request } from './request.ts';
import { Tracer } from './tracer.ts';

export class Context extends Instance {
  readonly lifetimes = new Lifetimes(this);
  readonly request = new Request(this);
  readonly tracer = new Tracer(this);
  readonly backlog = new Backlog(this);
  /** The module's operators. */
  declarations: readonly Declaration[] = [];
  /** What JavaScript's numbers become in a tensor. */
  defaultDtype: DType = 'float32';
  threads: Threads | undefined = undefined;
  disposed = false;
  /** Whether calls are being recorded for `op.plan`. */
  planning = false;
  /** The callbacks of the calls recorded so far, if any has one. */
  recorded: Callback[] | undefined = undefined;

  /** Finishes a call that makes no tensor. */
  checkDone(status: number, caller: string): undefined {
    this.check(status, caller);
    if (this.tracer.enabled) this.tracer.deliver([]);
  }

  /** The status of a native function that calls back. What a callback throws passes through. */
  callingBack(list: readonly Callback[], call: () => number): number {
    const callbacks = new Callbacks(list);
    const status = callbacks.serve(this, call);
    if (callbacks.thrown === undefined) return status;
    if (this.tracer.enabled) this.tracer.deliver([]);
    throw callbacks.thrown.error;
  }

  refuseWhilePlanning(caller: string): void {
    this.refuseReentry?.();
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

  /** A call that fails is logged too. */
  protected override failure(status: number, caller: string): OplaneError {
    const error = super.failure(status, caller);
    if (this.tracer.enabled) this.tracer.deliver([]);
    return error;
  }
}
