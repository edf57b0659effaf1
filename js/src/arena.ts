// Lifetimes that do not follow the call stack: arenas, and `op.keep`.
import type { Context } from './bridge/context.ts';
import { allowUsing, type Group, Handle } from './bridge/handle.ts';
import { reachableFrom, regroup } from './bridge/lifetimes.ts';
import { refuseValue } from './checks.ts';
import { OplaneError } from './errors.ts';
import type { Plan } from './plan.ts';
import type { Tensor } from './tensor.ts';
import type { Workspace } from './workspace.ts';

/** A tensor, a plan or a workspace, or an array or object of them. */
export type Owned =
  Tensor | Plan<unknown> | Workspace | readonly Owned[] | { readonly [field: string]: Owned };

let arenas = 0;

/** @internal Takes the handles in `value` out of their scopes and arenas, and into `group`. */
export function transfer<T>(context: Context, caller: string, value: T, group?: Group): T {
  context.refuseReentry?.();
  const handles = [...reachableFrom(value)].filter((each) => each instanceof Handle);
  if (handles.length === 0 && !Array.isArray(value)) {
    refuseValue(caller, 'value', value, 'a tensor, a plan or a workspace, or several');
  }
  for (const handle of handles) handle.idFor(context, caller, 'value');
  for (const { state } of handles) {
    state.unscoped = true;
    regroup(state, group);
  }
  return value;
}

/** Tensors that are released together, however many `await`s lie between. From `op.arena()`. */
export class Arena {
  /** @internal See Tensor. */
  static get name(): string {
    return 'Arena';
  }

  /** @internal */
  private readonly context: Context;
  /** @internal Undefined once disposed. */
  private group: Group | undefined = { serial: ++arenas, members: new Set() };

  /** @internal */
  constructor(context: Context) {
    context.refuseReentry?.();
    this.context = context;
    allowUsing(this);
  }

  /** Takes `value` out of its scope and arena, and returns it. What is computed from it joins too. */
  own<T extends Owned | (object & Record<keyof T, Owned>)>(value: T): T {
    if (this.group) return transfer(this.context, 'arena.own', value, this.group);
    throw new OplaneError('DISPOSED', 'arena.own: the arena was disposed');
  }

  /** Releases all that it owns. A second call does nothing. */
  dispose(): void {
    for (const state of this.group?.members ?? []) this.context.lifetimes.release(state);
    this.group = undefined;
  }

  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  /** Whether it has been released. */
  get disposed(): boolean {
    return this.group === undefined;
  }
}
