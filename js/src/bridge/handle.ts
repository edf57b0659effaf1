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

/** @internal All of a handle that changes, kept apart so that the handle still works when it is frozen. */
interface State {
  /** 0 once disposed. */
  id: number;
  /** Whether the garbage collector has been told of it. */
  watched: boolean;
  /** A tensor's, read on first use: most results are only passed on. */
  layout: Layout | undefined;
}

/** @internal As much of a Context as every handle needs. */
interface Owner {
  readonly lifetimes: { adopt(handle: Handle): void; release(handle: Handle): void };
}

// `Symbol.dispose` as it was last seen. A polyfill may define it at any time.
let knownSymbol: symbol | undefined = Symbol.dispose;

/** Something in the runtime's memory. If it is forgotten, the garbage collector releases it. */
export abstract class Handle {
  /** @internal */
  declare readonly context: Owner;
  /** @internal */
  declare readonly kind: HandleKind;
  /** @internal */
  declare readonly state: State;

  /** @internal */
  constructor(context: Owner, kind: HandleKind, id: number) {
    this.context = context;
    this.kind = kind;
    this.state = { id, watched: false, layout: undefined };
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
    if (this.id !== 0) this.context.lifetimes.release(this);
  }

  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  /** Whether it has been released. */
  get disposed(): boolean {
    return this.id === 0;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return HandleKind[this.kind];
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
      `${caller}: '${name}' was disposed, by dispose() or by the end of the scope or plan that made it`,
    );
  }
}

/** @internal */
export function isTensor(value: unknown): value is Handle {
  return value instanceof Handle && value.kind === HandleKind.Tensor;
}

/** @internal Lets `using` dispose of it. Without the symbol, compilers and Node 20 have stand-ins. */
export function allowUsing(target: { dispose(): void }): void {
  for (const key of [Symbol.dispose, Symbol.for('Symbol.dispose'), Symbol.for('nodejs.dispose')]) {
    if (key) Object.assign(target, { [key]: target.dispose });
  }
}

allowUsing(Handle.prototype);
