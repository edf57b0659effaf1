import type { ThreadHost } from './host.ts';

export { default as createModule } from '#threaded-glue';

// Bundlers recognise these forms, and ship the files that they name.
export const host: ThreadHost = {
  loadWasm: (location) => fetch(location ?? new URL('./oplane-threads.wasm', import.meta.url)),
  spawn: () =>
    new Worker(new URL('./oplane-worker.js', import.meta.url), {
      type: 'module',
      name: 'em-pthread',
    }),
};
