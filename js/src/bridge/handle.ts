/// <reference lib="esnext.disposable" preserve="true" />
import { refuse } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import type { Layout } from './layout.ts';

/** @internal In the order of C++'s HandleKind. */
export enum HandleKind {
  Tensor,
  Plan,
  Workspace,
}

/** @internal The handles that an arena owns. */
export interface Group {
  /** Higher for a newer one. */
  readonly serial: number;
  readonly members: Set<State>;
}

/**
 * @internal All of a handle that changes. It is kept apart so that the handle still works when it
 * is frozen, and so that what holds only this does not keep the handle from being collected.
 */
export interface State {
  /** 0 once disposed. */
  id: number;
  readonly kind: HandleKind;
  /** Whether the garbage collector has been told of it. */
  watched: boolean;
  /** Whether scopes leave it alone. */
  unscoped: boolean;
  group: Group | undefined;
  /** A tensor's, read on first use: most results are only passed on. */
  layout: Layout | undefined;
}

/** @internal As much of a Context as every handle needs. */
interface Owner {
  readonly lifetimes: { adopt(handle: Handle): void; release(state: State): void };
}

// `Symbol.dispose` as it was last seen. A polyfill may define it at any time.
let knownSymbol: symbol | undefined = Symbol.dispose;

/** Something in the runtime's memory. If it is forgotten, the garbage collector releases it. */
export abstract class Handle {
  /** @internal */
  declare readonly context: Owner;
  /** @internal */
  declare readonly state: State;

  /** @internal */
  constructor(context: Owner, kind: HandleKind, id: number) {
    this.context = context;
    this.state = { id, kind, watched: false, unscoped: false, group: undefined, layout: undefined };
    context.lifetimes.adopt(this);
    if (Symbol.dispose !== knownSymbol) {
      knownSymbol = Symbol.dispose;
      allowUsing(Handle.prototype);
    }
  }

  /** @internal */
  get id(): number {
    return this.state.id;
  }

  /** Releases it at once. A second call does nothing. */
  dispose(): void {
    if (this.id !== 0) this.context.lifetimes.release(this.state);
  }

  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  /** Whether it has been released. */
  get disposed(): boolean {
    return this.id === 0;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return HandleKind[this.state.kind];
  }

  /** @internal Its id, for the argument `name` of a call on `context`. */
  idFor(context: object, caller: string, name: string): number {
    if (this.id === 0 || this.context !== context) this.refuseUse(caller, name);
    return this.id;
  }

  /** @internal */
  private refuseUse(caller: string, name: string): never {
    if (this.id !== 0) refuse(caller, `'${name}' belongs to another runtime; expected this one's`);
    throw new OplaneError(
      'DISPOSED',
      `${caller}: '${name}' was disposed, by dispose() or by the end of its scope, arena or plan`,
    );
  }
}

/** @internal */
export function isTensor(value: unknown): value is Handle {
  return value instanceof Handle && value.state.kind === HandleKind.Tensor;
}

/** @internal Without the symbol, compilers and Node 20 have stand-ins. */
const STAND_INS = [Symbol.for('Symbol.dispose'), Symbol.for('nodejs.dispose')];

function defineDispose(target: object, keys: symbol[], value: () => void): void {
  for (const key of keys) {
    if (key) Object.defineProperty(target, key, { value, writable: true, configurable: true });
  }
}

/** @internal Lets `using` call its `dispose`. */
export function allowUsing(target: { dispose(): void }): void {
  defineDispose(target, [Symbol.dispose, ...STAND_INS], target.dispose);
}

function disposeItems(this: object): void {
  for (const item of Object.values(this)) {
    if (item instanceof Handle) item.dispose();
    else if (typeof item === 'object' && item !== null) disposeItems.call(item);
  }
}

/** @internal Lets `using` dispose of the tensors in an array or object, which looks no different. */
export function disposable<Results extends object>(results: Results): Results {
  defineDispose(results, Symbol.dispose ? [Symbol.dispose] : STAND_INS, disposeItems);
  return results;
}

allowUsing(Handle.prototype);
