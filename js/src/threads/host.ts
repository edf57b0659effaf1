import type { Native } from '../bridge/native.ts';
import type { LoadWasm } from '../wasm-source/loader.ts';

/** As much of a Web Worker as Emscripten uses. */
export type Thread = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'> & {
  /** Lets the process end while the thread lives. */
  unref?(): void;
};

/** What each environment gives the threaded build. */
export interface ThreadHost {
  /** Reads oplane-threads.wasm. */
  loadWasm: LoadWasm;
  /** Resolves once each has run its script, or rejects with an error that says why one cannot. */
  startWorkers(count: number): Promise<Thread[]>;
}

/** The threaded module's own exports. */
export interface ThreadedNative extends Native {
  /** For these three, see bindings/threaded/threads.cpp. */
  startThreads(threads: number): number;
  isAsked(): number;
  answer(): void;
  PThread: {
    unusedWorkers: Thread[];
    loadWasmModuleToWorker(worker: Thread): Promise<unknown>;
    terminateAllThreads(): void;
  };
}
