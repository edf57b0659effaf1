import { readFileSync } from 'node:fs';

// Threads need shared memory, which browsers give only to pages served with these.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

// Each view keeps its markup beside its code.
const includeViews = {
  name: 'include-views',
  transformIndexHtml: {
    order: 'pre',
    handler: (page) =>
      page.replace(/<!-- include (\S+) -->/g, (_, path) =>
        readFileSync(new URL(path, import.meta.url), 'utf8'),
      ),
  },
};

export default {
  plugins: [includeViews],
  // Relative URLs let the built page be served from any sub-path.
  base: './',
  server: { headers },
  preview: { headers },
  // Only this format leaves the threaded build in a file of its own, fetched when it is needed.
  worker: { format: 'es' },
};
