// Phase 2 of the operators of op.define, in which the module calls back.
import type { Instance } from './instance.ts';

/** The work of one call, given where the addresses of its inputs and results are. */
export type Callback = (addresses: number) => void;

/** The callbacks of one run. The module knows each by its position, which is its ticket. */
export class Callbacks {
  /** What one of them threw, which ended the run. It may be any value. */
  thrown: { error: unknown } | undefined = undefined;
  private readonly list: readonly Callback[];

  constructor(list: readonly Callback[]) {
    this.list = list;
  }

  /** Lets the module call them during `action`. Afterwards it holds none of them. */
  serve<T>({ native }: Instance, action: () => T): T {
    native.setHost((ticket, addresses) => {
      try {
        this.list[ticket](addresses >>> 0);
      } catch (error) {
        // It must not unwind through the module, which would then not clean up.
        this.thrown = { error };
      }
      return this.thrown === undefined;
    });
    try {
      return action();
    } finally {
      native.setHost(undefined);
    }
  }
}
