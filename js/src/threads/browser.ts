// Bundlers recognise the forms of `new URL` and `new Worker` here, and ship the files that they name.
import { fetchFile, watchingPolicy } from '../wasm-source/fetch.ts';
import type { Thread, ThreadHost } from './host.ts';
import { spawnAll } from './workers.ts';

export { default as createModule } from '#threaded-glue';

async function fetchScript(script: URL): Promise<Response> {
  const response = await fetchFile(script);
  const type = response.headers.get('content-type') ?? 'no type';
  if (!response.ok) throw new Error(`${script} gave status ${response.status}`);
  if (!/(java|ecma)script/i.test(type)) throw new Error(`${script} is served as ${type}`);
  return response;
}

async function startFromThisOrigin(count: number, script: URL): Promise<Thread[]> {
  const spawn = () =>
    new Worker(new URL('./oplane-worker.js', import.meta.url), {
      type: 'module',
      name: 'em-pthread',
    });
  return spawnAll(count, spawn).catch(async (cause) => {
    if (cause.message) throw cause;
    // A worker whose script does not load gives no reason, so this asks for the script again.
    const { headers } = await fetchScript(script);
    const problem = headers.has('cross-origin-embedder-policy')
      ? 'was not run by the browser'
      : "is served without the page's Cross-Origin-Embedder-Policy header";
    throw new Error(`${script} ${problem}`, { cause });
  });
}

/** A worker's script must be of the page's origin, which a copy of it in a blob is. */
async function startFromCopy(count: number, script: URL): Promise<Thread[]> {
  const copy = URL.createObjectURL(await (await fetchScript(script)).blob());
  const spawn = () => new Worker(copy, { type: 'module', name: 'em-pthread' });
  try {
    return await spawnAll(count, spawn);
  } catch (cause) {
    const problem = (cause as Error).message || `a copy of ${script} was not run by the browser`;
    throw new Error(problem, { cause });
  } finally {
    URL.revokeObjectURL(copy);
  }
}

function startWorkers(count: number): Promise<Thread[]> {
  // Some bundlers put an object with a relative address in the place of the inner URL.
  const script = new URL(new URL('./oplane-worker.js', import.meta.url), location.href);
  const start = script.origin === location.origin ? startFromThisOrigin : startFromCopy;
  return start(count, script);
}

export const host: ThreadHost = {
  loadWasm: async (location, relaxed) =>
    fetchFile(
      location ??
        (relaxed
          ? new URL('./oplane-relaxed-threads.wasm', import.meta.url)
          : new URL('./oplane-threads.wasm', import.meta.url)),
    ),
  startWorkers: (count) => watchingPolicy('worker-src', () => startWorkers(count)),
};
