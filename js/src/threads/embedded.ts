// As node.ts, but with the module and the worker's script inside: see wasm-source/embedded.ts.
import { Worker } from 'node:worker_threads';
import script from '#worker-script' with { type: 'text' };
import { loaderOf } from '../wasm-source/embedded.ts';
import type { ThreadHost } from './host.ts';
import { spawnInNode } from './node-workers.ts';

export { default as createModule } from '#threaded-glue';

const spawn = () => new Worker(script, { eval: true, execArgv: [] });

export const host: ThreadHost = {
  loadWasm: loaderOf('threaded'),
  startWorkers: (count) => spawnInNode(count, spawn),
};
