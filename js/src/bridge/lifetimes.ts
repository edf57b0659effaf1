// Releases handles: on request, at the end of a scope or an arena, or after they are collected.
import { tagOf } from '../checks.ts';
import { type Group, Handle, HandleKind, type State } from './handle.ts';
import { Instance } from './instance.ts';
import { Pressure } from './pressure.ts';

// The young are swept when this many have joined them, without waiting for a microtask.
const SWEEP_EVERY = 1024;

/** Roughly what a handle takes in the heap, apart from any storage. */
const overheadOf = ({ kind }: State) => (kind === HandleKind.Plan ? 2 ** 15 : 2 ** 8);

/** The handle under each typed array that `Tensor.data` gave, which it keeps alive. */
export const owners = new WeakMap<object, Handle>();

/** Every object that can be reached from `root` through own properties, maps and sets. */
export function reachableFrom(root: unknown): Set<unknown> {
  const found = new Set<unknown>();
  const visit = (value: unknown) => {
    if (typeof value === 'object' && value !== null) found.add(owners.get(value) ?? value);
  };
  visit(root);
  for (const value of found as Set<Iterable<unknown>>) {
    if (ArrayBuffer.isView(value) || value instanceof Handle) continue;
    // An arena or a stream leads to its runtime, and that to every recent handle.
    if (value instanceof Instance) continue;
    const tag = tagOf(value);
    for (const item of tag === 'Map' || tag === 'Set' ? value : Object.values(value)) visit(item);
  }
  return found;
}

/** Moves a handle out of its arena, and into that of `group` if there is one. */
export function regroup(state: State, group?: Group): void {
  state.group?.members.delete(state);
  state.group = group;
  group?.members.add(state);
}

/** As much of a Context as the lifetimes need. */
type Owner = Instance & { readonly disposed: boolean };

/**
 * Registering a handle with the garbage collector costs more than a small operator does. So a new
 * one only joins the young, and is registered if it is still alive at the next microtask. Scopes
 * are synchronous, which makes each one a tail of that same list.
 */
export class Lifetimes {
  private readonly instance: Owner;
  /** Where the host has none, a handle that is forgotten lasts as long as its runtime. */
  private readonly registry: FinalizationRegistry<State | undefined> | undefined;
  private readonly pressure: Pressure;
  /** Of the handles that are registered. */
  private overhead = 0;
  private readonly young: Handle[] = [];
  /** Where the innermost scope starts among the young. */
  private scopeStart = 0;
  private scopeDepth = 0;
  private sweepAt = SWEEP_EVERY;
  private sweepQueued = false;

  constructor(instance: Owner) {
    this.instance = instance;
    this.pressure = new Pressure(instance.heapLimit);
    if (typeof FinalizationRegistry !== 'function') return;
    this.registry = new FinalizationRegistry((state) => {
      if (state === undefined || instance.disposed) return;
      this.release(state);
      this.pressure.lowerTo(this.usedBytes(), this.overhead);
    });
  }

  adopt(handle: Handle): void {
    if (this.young.push(handle) >= this.sweepAt) this.sweep();
    if (!this.sweepQueued) this.queueSweep();
  }

  release(state: State): void {
    const { young } = this;
    // First, since it is refused inside a callback.
    this.instance.native.release(state.kind, state.id);
    if (state.watched) {
      this.registry?.unregister(state);
      this.overhead -= overheadOf(state);
    } else if (young.length > this.scopeStart && young[young.length - 1].state === state) {
      young.pop();
    }
    if (state.group !== undefined) regroup(state);
    state.id = 0;
  }

  /**
   * Runs `fn`, and releases the handles that it made but did not return. Unless it `takesAll`, as
   * a plan does its placeholders, it also spares those that were taken out of scopes.
   */
  scope<T>(fn: () => T, takesAll = false): T {
    const { young, scopeStart } = this;
    this.scopeStart = young.length;
    this.scopeDepth++;
    let kept: Set<unknown> | undefined;
    try {
      const result = fn();
      if (young.length > this.scopeStart) kept = reachableFrom(result);
      return result;
    } finally {
      for (const handle of young.splice(this.scopeStart)) {
        if (kept?.has(handle) || (handle.state.unscoped && !takesAll)) young.push(handle);
        else handle.dispose();
      }
      this.scopeStart = scopeStart;
      this.scopeDepth--;
    }
  }

  private queueSweep(): void {
    this.sweepQueued = true;
    void Promise.resolve().then(() => {
      this.sweepQueued = false;
      this.sweep();
      if (this.overhead === 0 || this.instance.disposed) return;
      const ballast = this.pressure.ballastFor(this.usedBytes(), this.overhead);
      // Registered, it lasts until the kind of collection that also finds the handles.
      if (ballast) this.registry?.register(ballast, undefined);
    });
  }

  private usedBytes(): number {
    return this.instance.native.byteCount() + this.overhead;
  }

  /** Forgets the disposed. Outside a scope, hands the rest to the garbage collector. */
  private sweep(): void {
    for (const handle of this.young.splice(this.scopeStart)) {
      if (handle.id === 0) continue;
      if (this.scopeDepth > 0) {
        this.young.push(handle);
      } else {
        const { state } = handle;
        this.registry?.register(handle, state, state);
        state.watched = true;
        this.overhead += overheadOf(state);
      }
    }
    this.sweepAt = 2 * this.young.length + SWEEP_EVERY;
  }
}
