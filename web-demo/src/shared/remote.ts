// Calls to a Web Worker. All of the page's computing is done in one, so it can always be stopped.
import { type LoadState, reportLoad } from './loading.ts';

export type Api = Record<string, (...args: never[]) => unknown>;
export type Request = { id: number; method: string; args: unknown[] };
export type Reply = { id: number; result?: unknown; problem?: string } | { load: LoadState };

interface Call {
  request: Request;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** What a call rejects with when its worker is stopped. */
export class Cancelled extends Error {}

/**
 * The page's end. The worker starts with the first call, and again after `stop`. If it cannot be
 * loaded the page says so, and calls wait for the visitor to try again.
 */
export class Remote<T extends Api> {
  #spawn: () => Worker;
  #worker: Worker | undefined;
  #pending = new Map<number, Call>();
  #calls = 0;

  constructor(spawn: () => Worker) {
    this.#spawn = spawn;
  }

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  call<Method extends keyof T & string>(
    method: Method,
    ...args: Parameters<T[Method]>
  ): Promise<Awaited<ReturnType<T[Method]>>> {
    const request = { id: this.#calls++, method, args };
    (this.#worker ??= this.#start()).postMessage(request);
    return new Promise((resolve, reject) =>
      this.#pending.set(request.id, { request, resolve, reject }),
    );
  }

  /** Ends the worker at once, which also frees its runtimes. */
  stop(reason: Error = new Cancelled()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    reportLoad(this, 'loaded');
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
  }

  /** Gives the unanswered calls to a new worker. */
  reload(): void {
    this.#worker?.terminate();
    this.#worker = this.#start();
    for (const { request } of this.#pending.values()) this.#worker.postMessage(request);
  }

  #start(): Worker {
    const worker = this.#spawn();
    reportLoad(this, 'loading');
    worker.onerror = (event) => {
      if (worker !== this.#worker) return;
      // A script that did not arrive gives a plain event.
      if (event.message) this.stop(new Error(event.message));
      else reportLoad(this, 'failed');
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker === this.#worker) this.#receive(data);
    };
    return worker;
  }

  #receive(reply: Reply): void {
    if ('load' in reply) return reportLoad(this, reply.load);
    const call = this.#pending.get(reply.id)!;
    this.#pending.delete(reply.id);
    if (reply.problem === undefined) call.resolve(reply.result as never);
    else call.reject(new Error(reply.problem));
  }
}
