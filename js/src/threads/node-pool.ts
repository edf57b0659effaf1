import type { Worker } from 'node:worker_threads';
import { remedyForOwnFile } from '../wasm-source/read.ts';
import type { Thread, WorkerPool } from './host.ts';
import { fillPool } from './workers.ts';

/** A Node worker in the guise of a Web Worker. */
function asThread(worker: Worker): Thread {
  const thread = {
    postMessage: (message: unknown) => worker.postMessage(message),
    terminate: () => void worker.terminate(),
    onmessage: null as ((event: { data: unknown }) => void) | null,
    onerror: null as ((error: unknown) => void) | null,
  };
  worker.on('message', (data) => thread.onmessage?.({ data }));
  worker.on('error', (error) => thread.onerror?.(error));
  return thread as Thread;
}

/** `fillPool` with workers that, once they are ready, let the process end. */
export async function fillNodePool(pool: WorkerPool, count: number, spawn: () => Worker) {
  const workers: Worker[] = [];
  await fillPool(pool, count, () => {
    const worker = spawn();
    workers.push(worker);
    return asThread(worker);
  }).catch((cause) => {
    if (cause.code !== 'MODULE_NOT_FOUND') throw cause;
    const remedy = remedyForOwnFile('keep it beside the main script');
    throw new Error(`oplane-worker.cjs is missing; ${remedy}`, { cause });
  });
  for (const worker of workers) worker.unref();
}
