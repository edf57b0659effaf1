// Runs setups in the worker, of which only the latest counts.
import { Cancelled, Remote } from '../shared/remote.ts';
import type { Outcome } from './execute.ts';
import type { Catalogue, Setup } from './setup.ts';
import type { Timings } from './stopwatch.ts';
import type { PhasesApi } from './worker.ts';

// A worker that is about to finish is worth more than a new one, which starts cold.
const PATIENCE_MILLISECONDS = 250;

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

/** Each method rejects with `Cancelled` if `run` or `stop` is called before it is done. */
export class Runner {
  #remote = new Remote<PhasesApi>(spawn);
  #turn = 0;
  #answer: Promise<unknown> = Promise.resolve();

  catalogue(): Promise<Catalogue> {
    return this.#ask(this.#remote.call('catalogue'));
  }

  async run(setup: Setup): Promise<Outcome> {
    const turn = ++this.#turn;
    if (this.#remote.busy) {
      const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
      await Promise.race([Promise.allSettled([this.#answer]), patience]);
      if (turn !== this.#turn) throw new Cancelled();
      if (this.#remote.busy) this.#remote.stop();
    }
    return this.#ask(this.#remote.call('run', setup));
  }

  /** Times what `run` last ran. */
  async time(): Promise<Timings> {
    for (;;) {
      const timings = await this.#ask(this.#remote.call('time'));
      if (timings) return timings;
    }
  }

  stop(): void {
    this.#turn++;
    this.#remote.stop();
  }

  async #ask<T>(answer: Promise<T>): Promise<T> {
    const turn = this.#turn;
    await Promise.allSettled([(this.#answer = answer)]);
    if (turn !== this.#turn) throw new Cancelled();
    return answer;
  }
}
