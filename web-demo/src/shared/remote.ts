// Calls to a Web Worker. All of the page's computing is done in one, so it can always be stopped.
import { formatError } from './format.ts';

type Api = Record<string, (...args: never[]) => unknown>;
type Request = { id: number; method: string; args: never[] };
type Reply = { id: number; result?: unknown; problem?: string };

/** What a call rejects with when its worker is stopped. */
export class Cancelled extends Error {}

/** The page's end. The worker starts with the first call, and again after `stop`. */
export class Remote<T extends Api> {
  #spawn: () => Worker;
  #worker: Worker | undefined;
  #pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #calls = 0;

  constructor(spawn: () => Worker) {
    this.#spawn = spawn;
  }

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  call<Method extends keyof T>(
    method: Method,
    ...args: Parameters<T[Method]>
  ): Promise<Awaited<ReturnType<T[Method]>>> {
    const id = this.#calls++;
    (this.#worker ??= this.#start()).postMessage({ id, method, args });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** Ends the worker at once, which also frees its runtimes. */
  stop(reason: Error = new Cancelled()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
  }

  #start(): Worker {
    const worker = this.#spawn();
    worker.onerror = ({ message }) => this.stop(new Error(message ?? 'a worker did not load'));
    worker.onmessage = ({ data: { id, result, problem } }: MessageEvent<Reply>) => {
      const call = this.#pending.get(id);
      this.#pending.delete(id);
      if (problem === undefined) call?.resolve(result as never);
      else call?.reject(new Error(problem));
    };
    return worker;
  }
}

/** The worker's end. Typed arrays among a result's fields are moved to the page, not copied. */
export function serve(api: Api): void {
  self.onmessage = async ({ data: { id, method, args } }: MessageEvent<Request>) => {
    try {
      const result = await api[method](...args);
      const arrays = Object.values(result ?? {}).filter(ArrayBuffer.isView);
      self.postMessage({ id, result }, { transfer: arrays.map(({ buffer }) => buffer) });
    } catch (error) {
      self.postMessage({ id, problem: formatError(error) });
    }
  };
}
