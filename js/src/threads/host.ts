import type { Native } from '../bridge/native.ts';

/** As much of a Web Worker as Emscripten uses. */
export type Thread = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'>;

/** Emscripten's list of workers, from which it takes one for each thread. */
export interface WorkerPool {
  unusedWorkers: Thread[];
  loadWasmModuleToWorker(worker: Thread): Promise<unknown>;
  terminateAllThreads(): void;
}

/** What each environment gives the threaded build. */
export interface ThreadHost {
  /** Reads oplane-threads.wasm. */
  loadWasm(location?: string | URL): Promise<BufferSource | Response>;
  /** Adds workers that are ready to the pool, or rejects with an error that says why it cannot. */
  startWorkers(pool: WorkerPool, count: number): Promise<void>;
}

/** The threaded module's own exports. */
export interface ThreadedNative extends Native {
  /** For these three, see bindings/threaded/threads.cpp. */
  startThreads(threads: number): number;
  isAsked(): number;
  answer(): void;
  PThread: WorkerPool;
}
