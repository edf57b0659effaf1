import { Progress } from './bridge/backlog.ts';
import type { Context } from './bridge/context.ts';

/** An order of runs that happen later. Make one with `op.stream()`, and give it to `plan.run`. */
export class Stream {
  /** @internal See Tensor. */
  static get name(): string {
    return 'Stream';
  }

  /** @internal */
  readonly context: Context;
  /** @internal */
  readonly progress = new Progress();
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
    const { progress, reported } = this;
    const { queued } = progress;
    this.waiters++;
    await progress.idle;
    const first = progress.failures.find(({ run }) => run >= reported && run < queued);
    this.reported = queued;
    if (--this.waiters === 0)
      progress.failures = progress.failures.filter(({ run }) => run >= queued);
    if (first) throw first.error;
  }
}
