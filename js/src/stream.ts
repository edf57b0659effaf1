import type { Context } from './bridge/context.ts';

/** An order of runs that happen later. Make one with `op.stream()`, and give it to `plan.run`. */
export class Stream {
  /** @internal */
  readonly context: Context;
  /** @internal Settles, without rejecting, when the last run queued is over. */
  idle: Promise<void> = Promise.resolve();
  /** @internal Of the runs queued since the last `synchronize`, in order. */
  errors: unknown[] = [];

  /** @internal */
  constructor(context: Context) {
    this.context = context;
  }

  /**
   * Resolves when all that was queued on it so far is over, or then rejects with the first error
   * since the last call. A run that fails does not stop later ones; its new results are disposed.
   */
  async synchronize(): Promise<void> {
    const { errors } = this;
    this.errors = [];
    await this.idle;
    if (errors.length > 0) throw errors[0];
  }
}
