import { Worker } from 'node:worker_threads';
import { locate } from '../wasm-source/commonjs.ts';
import { read } from '../wasm-source/read.ts';
import type { ThreadHost } from './host.ts';
import { spawnInNode } from './node-workers.ts';

export { default as createModule } from '#threaded-glue';

// The main thread's flags, such as --input-type or a loader, are not meant for this script.
const spawn = () => new Worker(locate('oplane-worker.cjs'), { execArgv: [] });

export const host: ThreadHost = {
  loadWasm: async (location, relaxed) =>
    read(location ?? locate(relaxed ? 'oplane-relaxed-threads.wasm' : 'oplane-threads.wasm')),
  startWorkers: (count) => spawnInNode(count, spawn),
};
