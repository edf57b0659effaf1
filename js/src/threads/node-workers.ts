import type { Worker } from 'node:worker_threads';
import { remedyForOwnFile } from '../wasm-source/read.ts';
import type { Thread } from './host.ts';
import { spawnAll } from './workers.ts';

/** A Node worker in the guise of a Web Worker. */
function asThread(worker: Worker): Thread {
  const thread = {
    postMessage: (message: unknown) => worker.postMessage(message),
    terminate: () => void worker.terminate(),
    unref: () => worker.unref(),
    onmessage: null as ((event: { data: unknown }) => void) | null,
    onerror: null as ((error: unknown) => void) | null,
  };
  worker.on('message', (data) => thread.onmessage?.({ data }));
  worker.on('error', (error) => thread.onerror?.(error));
  return thread as Thread;
}

export const spawnInNode = (count: number, spawn: () => Worker): Promise<Thread[]> =>
  spawnAll(count, () => asThread(spawn())).catch((cause) => {
    if (cause.code !== 'MODULE_NOT_FOUND') throw cause;
    const remedy = remedyForOwnFile('keep it beside the main script');
    throw new Error(`oplane-worker.cjs is missing; ${remedy}`, { cause });
  });
