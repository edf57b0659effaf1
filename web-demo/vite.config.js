// Threads need shared memory, which browsers give only to pages served with these.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export default {
  // Relative URLs let the built page be served from any sub-path.
  base: './',
  server: { headers },
  preview: { headers },
  // Only this format leaves the threaded build in a file of its own, fetched when it is needed.
  worker: { format: 'es' },
};
