import type { Context } from './bridge/context.ts';
import { Handle, HandleKind } from './bridge/handle.ts';
import { checkInteger } from './checks.ts';

/** Memory for the intermediates of a plan's run. Any plan that needs no more may use it. */
export class Workspace extends Handle {
  /** @internal See Tensor. */
  static override get name(): string {
    return 'Workspace';
  }

  /** In bytes. */
  readonly size: number;

  /** @internal */
  constructor(context: Context, size: number) {
    checkInteger('workspace', 'size', size, 0);
    const id = context.check(context.native.allocateWorkspace(size), 'workspace');
    super(context, HandleKind.Workspace, id);
    this.size = size;
  }
}
