// Makes a Node worker look like a Web Worker. Emscripten's own support for Node sets a global
// `Worker` in the main thread, which misleads other libraries.
import { parentPort } from 'node:worker_threads';

const scope = Object.assign(globalThis, {
  self: globalThis,
  name: 'em-pthread',
  location: { href: '' },
  WorkerGlobalScope: Object,
  postMessage: (message: unknown) => parentPort?.postMessage(message),
});
parentPort?.on('message', (data) => scope.onmessage?.call(self, { data } as MessageEvent));
