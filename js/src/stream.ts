import type { Context } from './bridge/context.ts';

/** An order of runs that happen later. Make one with `op.stream()`, and give it to `plan.run`. */
export class Stream {
  /** @internal */
  readonly context: Context;
  /** @internal Settles, without rejecting, when the last run queued is over. */
  idle: Promise<void> = Promise.resolve();
  /** @internal How many runs were queued on it. */
  queued = 0;
  /** @internal In order, each with the number of runs that came before. */
  failures: { run: number; error: unknown }[] = [];
  /** @internal The runs before this one were covered by a `synchronize` that has settled. */
  private reported = 0;
  /** @internal */
  private waiters = 0;

  /** @internal */
  constructor(context: Context) {
    this.context = context;
  }

  /**
   * Resolves when all that was queued on it so far is over, or then rejects with the first error
   * not yet reported. A run that fails does not stop later ones; its new results are disposed.
   */
  async synchronize(): Promise<void> {
    const { reported, queued } = this;
    this.waiters++;
    await this.idle;
    const first = this.failures.find(({ run }) => run >= reported && run < queued);
    this.reported = queued;
    if (--this.waiters === 0) this.failures = this.failures.filter(({ run }) => run >= queued);
    if (first) throw first.error;
  }
}
