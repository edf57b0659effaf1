import { Worker } from 'node:worker_threads';
import { locate } from '../wasm-source/commonjs.ts';
import { read } from '../wasm-source/read.ts';
import type { Thread, ThreadHost } from './host.ts';

export { default as createModule } from '#threaded-glue';

/** A Node worker in the guise of a Web Worker. */
function spawn(): Thread {
  // The main thread's flags, such as --input-type or a loader, are not meant for this script.
  const worker = new Worker(locate('oplane-worker.cjs'), { execArgv: [] });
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

export const host: ThreadHost = {
  loadWasm: (location) => read(location ?? locate('oplane-threads.wasm')),
  spawn,
};
