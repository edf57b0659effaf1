// Passes the events of src/executor/tracer.h to the logger and to profiles.
import type { Handle } from './handle.ts';
import type { Instance } from './instance.ts';
import type { Step } from './step.ts';

export interface TraceEvent {
  line: string;
  /** The step that ran, if one did. Times are in nanoseconds. */
  step: Step | null;
  start: number;
  duration: number;
}

type Listener = (event: TraceEvent) => void;

export class Tracer {
  enabled = false;
  private readonly instance: Instance;
  private readonly listeners = new Set<Listener>();

  constructor(instance: Instance) {
    this.instance = instance;
  }

  /** Returns the function that stops it. */
  listen(listener: Listener): () => void {
    this.enable(true);
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      this.enable(this.listeners.size > 0);
    };
  }

  /** Hands over the last call's events. If a listener throws, what the call `made` is released. */
  deliver(made: Handle[]): void {
    const { instance, listeners } = this;
    // Otherwise a logger that used the runtime would log itself without end.
    this.enable(false);
    try {
      const status = instance.native.takeEvents();
      // There is no memory to describe them, which is no reason to fail a call that has worked.
      if (status < 0) return;
      for (const event of instance.json<TraceEvent[]>(status, 'logger')) {
        for (const listener of listeners) listener(event);
      }
    } catch (error) {
      for (const handle of made) handle.dispose();
      throw error;
    } finally {
      this.enable(listeners.size > 0);
    }
  }

  private enable(enabled: boolean): void {
    this.instance.native.trace(Number(enabled));
    this.enabled = enabled;
  }
}
