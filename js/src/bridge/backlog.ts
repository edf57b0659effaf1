// Sees queued runs through: drives or awaits them, and collects each. See runtime/plans/backlog.h.
import type { Threads } from '../threads/start.ts';
import { type Callback, Callbacks } from './callbacks.ts';
import type { Handle } from './handle.ts';
import type { Instance } from './instance.ts';

// Well under a frame, so that timers and input wait little.
const SLICE_MILLISECONDS = 3;
// A waitAsync does not keep Node alive, so a timer runs beside it.
const WAIT_MILLISECONDS = typeof Atomics === 'object' && 'waitAsync' in Atomics ? 250 : 1;

/** As much of a Context as the backlog needs. */
interface Owner extends Instance {
  readonly threads: Threads | undefined;
  checkDone(status: number, caller: string): void;
}

/** How far the runs of one stream have got. */
export class Progress {
  /** Settles, without rejecting, when the last run queued is over. */
  idle: Promise<void> = Promise.resolve();
  /** How many runs were queued. */
  queued = 0;
  /** In order, each with the number of runs that came before. */
  failures: { run: number; error: unknown }[] = [];
}

interface Run {
  /** The tensors that it made, as opposed to those that it was given. */
  made: Handle[];
  callbacks: Callbacks;
  fail(error: unknown): void;
  finish(): void;
}

/** The runs that one signal cancels. */
interface Watch {
  tickets: Set<number>;
  cancel: () => void;
}

/** Lets the event loop turn. Browsers would hold a nested setTimeout back by 4 ms. */
function nextTurn(): Promise<unknown> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return setImmediate(resolve);
    if (typeof MessageChannel !== 'function') return setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

function changeOf(word: Int32Array, seen: number): Promise<unknown> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise((resolve) => {
    timer = setTimeout(resolve, WAIT_MILLISECONDS);
    if ('waitAsync' in Atomics) resolve(Atomics.waitAsync(word, 0, seen, WAIT_MILLISECONDS).value);
  }).then(() => clearTimeout(timer));
}

export class Backlog {
  private readonly context: Owner;
  /** Oldest first, by ticket. */
  private readonly runs = new Map<number, Run>();
  private readonly watches = new Map<AbortSignal, Watch>();
  private collected = 0;
  private working = false;

  constructor(context: Owner) {
    this.context = context;
  }

  get isEmpty(): boolean {
    return this.runs.size === 0;
  }

  private get oldest(): Run {
    return this.runs.get(this.collected) as Run;
  }

  /** Takes charge of the run that was just queued. */
  add(
    stream: Progress,
    made: Handle[],
    list: readonly Callback[] = [],
    signal?: AbortSignal,
  ): void {
    const callbacks = new Callbacks(list);
    const ticket = this.collected + this.runs.size;
    const run = stream.queued++;
    const fail = (error: unknown) => void stream.failures.push({ run, error });
    const unwatch = signal && this.watch(signal, ticket);
    stream.idle = new Promise((resolve) => {
      this.runs.set(ticket, { made, callbacks, fail, finish: () => resolve(unwatch?.()) });
    });
    if (!this.working) void this.work();
  }

  /** Ends every run with `error`, for a runtime that is being disposed. */
  abandon(error: unknown): void {
    for (const run of this.runs.values()) {
      run.fail(error);
      run.finish();
    }
    this.runs.clear();
  }

  /** Returns the function that undoes it. Node warns of a signal with over ten listeners. */
  private watch(signal: AbortSignal, ticket: number): () => void {
    const watch = this.watches.get(signal) ?? this.listenTo(signal);
    watch.tickets.add(ticket);
    return () => {
      watch.tickets.delete(ticket);
      if (watch.tickets.size > 0) return;
      signal.removeEventListener('abort', watch.cancel);
      this.watches.delete(signal);
    };
  }

  private listenTo(signal: AbortSignal): Watch {
    const tickets = new Set<number>();
    const cancel = () => {
      for (const ticket of tickets) {
        // A logger may abort a run while it is being collected.
        if (this.runs.has(ticket)) this.context.native.cancel(ticket - this.collected);
      }
    };
    signal.addEventListener('abort', cancel);
    const watch = { tickets, cancel };
    this.watches.set(signal, watch);
    return watch;
  }

  private async work(): Promise<void> {
    this.working = true;
    // With threads, the first slice only finds what to wait for.
    let pause = this.context.threads ? undefined : nextTurn();
    while (!this.isEmpty) {
      await pause;
      pause = this.workForSlice();
    }
    this.working = false;
  }

  /** Returns what to wait for before the next slice. */
  private workForSlice(): Promise<unknown> | undefined {
    const { context } = this;
    const { native, threads } = context;
    const end = performance.now() + SLICE_MILLISECONDS;
    while (!this.isEmpty) {
      if (performance.now() >= end) return nextTurn();
      const seen = threads ? Atomics.load(threads.news, 0) : 0;
      // Asked first: the run that asks is then the oldest, once those before it are collected.
      const isAsked = threads?.isAsked();
      if (native.canCollect()) this.collect();
      else if (!threads) this.oldest.callbacks.serve(context, native.advance);
      else if (isAsked) this.oldest.callbacks.serve(context, threads.answer);
      else return changeOf(threads.news, seen);
    }
  }

  private collect(): void {
    const { context } = this;
    const run = this.oldest;
    const { thrown } = run.callbacks;
    this.runs.delete(this.collected++);
    const status = context.native.collect();
    if (status < 0) for (const tensor of run.made) tensor.dispose();
    try {
      context.checkDone(status, 'plan.run');
    } catch (error) {
      run.fail(thrown ? thrown.error : error);
    }
    run.finish();
  }
}
