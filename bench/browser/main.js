// Measures threads in cross-origin-isolated Chromium. Start it with `npm run bench:browser`.
import { once } from 'node:events';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/process.mjs';
import { launchChromium, staticServer } from '../../tests/support/browser.js';
import { machine, micros, printTable, times } from '../harness/report.js';

const THREADS = 2;
const PASSES = 3;
const BUNDLE = '/build/bench/page.js';
const PEERS = ['tfjs', 'ORT', 'jax-js'];
const CONTENDERS = {
  alone: ['oplane', 1],
  threaded: ['oplane', THREADS],
  ...Object.fromEntries(PEERS.map((name) => [name, [name, THREADS]])),
};

await build({
  entryPoints: [join(import.meta.dirname, 'page.js')],
  outfile: join(root, BUNDLE),
  bundle: true,
  format: 'esm',
  logLevel: 'error',
  plugins: [
    {
      name: 'oplane as shipped to browsers',
      setup: ({ onResolve }) =>
        onResolve({ filter: /dist\/oplane\.js$/ }, () => ({
          path: '/dist/oplane.browser.js',
          external: true,
        })),
    },
  ],
});

// The peers start their workers from blobs, which a strict CSP forbids.
const server = staticServer(root, { isolated: true, strict: false });
await once(server.listen(0, '127.0.0.1'), 'listening');
const browser = await launchChromium();

/** Calls a function of page.js in a new page, so that no other library's threads are spinning. */
async function inNewPage(name, ...args) {
  const page = await browser.newPage();
  page.on('pageerror', (error) => console.error(error.message));
  await page.goto(`http://127.0.0.1:${server.address().port}/bench/browser/index.html`);
  const result = await page.evaluate(
    async ([url, name, args]) => (await import(url))[name](...args),
    [BUNDLE, name, args],
  );
  await page.close();
  return result;
}

async function reportWorkloads() {
  const rows = {};
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [contender, args] of Object.entries(CONTENDERS)) {
      for (const [name, time] of Object.entries(await inNewPage('timeWorkloads', ...args))) {
        const row = (rows[name] ??= { name });
        row[contender] = Math.min(row[contender] ?? Infinity, time);
      }
    }
  }
  printTable(Object.values(rows), {
    Workload: (row) => row.name,
    'oplane, 1 thread': (row) => micros(row.alone),
    oplane: (row) => micros(row.threaded),
    'Thread gain': (row) => times(row.alone / row.threaded),
    ...Object.fromEntries(PEERS.map((name) => [name, (row) => micros(row[name])])),
    Ratio: (row) => times(Math.min(...PEERS.map((name) => row[name])) / row.threaded),
  });
}

async function reportTimers() {
  const rows = [];
  for (const threads of [1, THREADS]) {
    rows.push({ threads, ...(await inNewPage('timeTimers', threads)) });
  }
  printTable(rows, {
    Threads: (row) => String(row.threads),
    'Queued plan, ms': (row) => row.millis.toFixed(0),
    'Latest timer, ms': (row) => row.lateness.toFixed(1),
  });
}

try {
  const engine = machine(`Chromium ${browser.version()}`);
  console.log(`${engine}, ${THREADS} threads. The least of ${PASSES} medians, in µs.`);
  await reportWorkloads();
  await reportTimers();
} finally {
  await browser.close();
  server.close();
}
