// Makes a Node worker look like a Web Worker. Emscripten's own support for Node sets a global
// `Worker` in the main thread, which misleads other libraries.
import { parentPort } from 'node:worker_threads';

const scope = {
  self: globalThis,
  name: 'em-pthread',
  location: { href: '' },
  WorkerGlobalScope: Object,
  postMessage: (message: unknown) => parentPort?.postMessage(message),
  onmessage: null,
};
// Deno has some of these already, and they cannot be assigned.
Object.defineProperties(globalThis, Object.getOwnPropertyDescriptors(scope));
parentPort?.on('message', (data) => self.onmessage?.({ data } as MessageEvent));
