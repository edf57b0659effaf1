import { refuseValue } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { failure } from '../load.ts';
import type { Thread, ThreadedNative, ThreadHost } from './host.ts';

/** Pool::kMostThreads. */
const MOST_THREADS = 64;
// Past this, memory bandwidth runs out and each worker only adds to the time that loading takes.
const MOST_AUTOMATIC = 16;

/** A runtime's workers. */
export interface Threads {
  /** Changes, and wakes those who wait on it, when a queued run is over or asks for a callback. */
  news: Int32Array;
  /** Whether a queued run is waiting for `answer` to call one of its callbacks. */
  isAsked(): number;
  answer(): void;
  stop(): void;
}

/** How many threads the `threads` option gets here. */
export async function threadCount(wanted: unknown, cores: () => Promise<number>): Promise<number> {
  const isCount = Number.isInteger(wanted) && (wanted as number) >= 1;
  if (wanted !== 'auto' && !(isCount && (wanted as number) <= MOST_THREADS)) {
    refuseValue(
      'createRuntime',
      'threads',
      wanted,
      `'auto' or an integer from 1 to ${MOST_THREADS}`,
    );
  }
  if (typeof SharedArrayBuffer !== 'function' || globalThis.crossOriginIsolated === false) return 1;
  return wanted === 'auto' ? Math.min(await cores(), MOST_AUTOMATIC) : (wanted as number);
}

function refuseWorker(cause: Error): never {
  throw failure(`cannot start a worker: ${cause.message}`, cause);
}

/**
 * Starts workers for `use`, and ends them if it fails. They come before the heap, which takes as
 * much address space as it can get: Node aborts when none is left for a worker.
 */
export async function withWorkers<T>(
  host: ThreadHost,
  count: number,
  use: (workers: Thread[]) => Promise<T>,
): Promise<T> {
  const workers = await host.startWorkers(count).catch(refuseWorker);
  return use(workers).catch((error) => {
    for (const worker of workers) worker.terminate();
    throw error;
  });
}

/** Resolves once the worker has the module. */
function prepare({ PThread }: ThreadedNative, worker: Thread): Promise<unknown> {
  PThread.unusedWorkers.push(worker);
  return new Promise((resolve, reject) => {
    PThread.loadWasmModuleToWorker(worker).then(resolve, reject);
    const { onerror } = worker;
    worker.onerror = (event) => {
      worker.onerror = onerror;
      reject(event);
    };
  });
}

export async function startThreads(
  native: ThreadedNative,
  memory: WebAssembly.Memory,
  workers: Thread[],
): Promise<Threads> {
  const { PThread, isAsked, answer } = native;
  await Promise.all(workers.map((worker) => prepare(native, worker))).catch(refuseWorker);
  for (const worker of workers) worker.unref?.();

  const address = native.startThreads(workers.length);
  if (address === 0) {
    const problem = `there is no memory for ${workers.length} threads; raise 'maxMemory', or ask for fewer`;
    throw new OplaneError('OUT_OF_MEMORY', `createRuntime: ${problem}`);
  }
  const news = new Int32Array(memory.buffer, address, 1);
  return { news, isAsked, answer, stop: () => PThread.terminateAllThreads() };
}
