// Releases handles: on request, at the end of a scope, or after they are collected.
import { tagOf } from '../checks.ts';
import { Handle } from './handle.ts';
import type { Instance } from './instance.ts';

// The young are swept when this many have joined them, without waiting for a microtask.
const SWEEP_EVERY = 1024;
const KIND_BITS = 2;

/** The handle under each typed array that `Tensor.data` gave, which it keeps alive. */
export const owners = new WeakMap<object, Handle>();

/** Every object that can be reached from `root` through own properties, maps and sets. */
function reachableFrom(root: unknown): Set<unknown> {
  const found = new Set<unknown>();
  const visit = (value: unknown) => {
    if (typeof value === 'object' && value !== null) found.add(owners.get(value) ?? value);
  };
  visit(root);
  for (const value of found as Set<Iterable<unknown>>) {
    if (ArrayBuffer.isView(value) || value instanceof Handle) continue;
    const tag = tagOf(value);
    for (const item of tag === 'Map' || tag === 'Set' ? value : Object.values(value)) visit(item);
  }
  return found;
}

/**
 * Registering a handle with the garbage collector costs more than a small operator does. So a new
 * one only joins the young, and is registered if it is still alive at the next microtask. Scopes
 * are synchronous, which makes each one a tail of that same list.
 */
export class Lifetimes {
  private readonly instance: Instance;
  /** Where the host has none, a handle that is forgotten lasts as long as its runtime. */
  private readonly registry: FinalizationRegistry<number> | undefined;
  private readonly young: Handle[] = [];
  /** Where the innermost scope starts among the young. */
  private scopeStart = 0;
  private scopeDepth = 0;
  private sweepAt = SWEEP_EVERY;
  private sweepQueued = false;

  constructor(instance: Instance) {
    this.instance = instance;
    if (typeof FinalizationRegistry !== 'function') return;
    this.registry = new FinalizationRegistry((packed) => {
      instance.native.release(packed & ((1 << KIND_BITS) - 1), packed >>> KIND_BITS);
    });
  }

  adopt(handle: Handle): void {
    if (this.young.push(handle) >= this.sweepAt) this.sweep();
    if (!this.sweepQueued) this.queueSweep();
  }

  release(handle: Handle): void {
    const { young } = this;
    // First, since it is refused inside a callback.
    this.instance.native.release(handle.kind, handle.id);
    if (handle.state.watched) this.registry?.unregister(handle);
    else if (young.length > this.scopeStart && young[young.length - 1] === handle) young.pop();
    handle.state.id = 0;
  }

  /** Runs `fn`, and releases the handles that it made but did not return. */
  scope<T>(fn: () => T): T {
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
        if (kept?.has(handle)) young.push(handle);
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
    });
  }

  /** Forgets the disposed. Outside a scope, hands the rest to the garbage collector. */
  private sweep(): void {
    for (const handle of this.young.splice(this.scopeStart)) {
      if (handle.id === 0) continue;
      if (this.scopeDepth > 0) {
        this.young.push(handle);
      } else {
        this.registry?.register(handle, (handle.id << KIND_BITS) | handle.kind, handle);
        handle.state.watched = true;
      }
    }
    this.sweepAt = 2 * this.young.length + SWEEP_EVERY;
  }
}
