// The tarball on a second origin, as on a CDN, and what a page is told when a server is at fault.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { launchChromium, staticServer } from '../support/browser.js';
import { command, tool } from '../support/command.js';
import { copySite, projectWithTarball, referenceReport, reportOn } from './consumer.js';
import { outputsInFirefox } from './firefox.js';

const TIMEOUT = 5 * 60_000;
const NO_CORS = { 'Access-Control-Allow-Origin': null };
const NOT_FOUND = { status: 404 };
const A_PAGE = { 'Content-Type': 'text/html', body: '<!doctype html>' };

const project = projectWithTarball();
const files = staticServer(project, { isolated: true, strict: false });
/** By the name of a file: its status, its body, or headers to set, or to leave out if null. */
let faults = {};

function serve(request, response) {
  const { status, body, hangsUp, ...headers } = faults[basename(request.url.split('?')[0])] ?? {};
  if (hangsUp) return response.destroy();
  const { writeHead, end } = response;
  response.writeHead = (usualStatus, usualHeaders) => {
    const all = { 'Access-Control-Allow-Origin': '*', ...usualHeaders, ...headers };
    const sent = Object.entries(all).filter(([, value]) => value !== null);
    return writeHead.call(response, status ?? usualStatus, Object.fromEntries(sent));
  };
  response.end = (usualBody) => end.call(response, body ?? usualBody);
  files.emit('request', request, response);
}

const [site, cdn] = [createServer(serve), createServer(serve)];
const originOf = (server) => `http://127.0.0.1:${server.address().port}`;
let browser;
let reference;

beforeAll(async () => {
  await Promise.all([site, cdn].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  reference = referenceReport(project);
  copySite(project, 'near', '');
  copySite(project, 'far', originOf(cdn));
  const base = `${originOf(cdn)}/bundled/`;
  command(project, tool('vite'), 'build', 'site', '--base', base, '--outDir', '../bundled');
  browser = await launchChromium();
}, TIMEOUT);
afterEach(() => void (faults = {}));
afterAll(async () => {
  await browser?.close();
  for (const server of [site, cdn]) server.close();
});

/** What the site in `folder` shows. Its page has a Content Security Policy if one is given. */
async function visit(folder, query, { policy, isolated = true } = {}) {
  faults['index.html'] = {
    'Content-Security-Policy': policy ?? null,
    ...(!isolated && { 'Cross-Origin-Embedder-Policy': null }),
  };
  const page = await browser.newPage();
  await page.addInitScript(() => {
    Object.defineProperty(navigator, 'hardwareConcurrency', { value: 3 });
  });
  await page.goto(`${originOf(site)}/${folder}/index.html?${query}`);
  return reportOn(page);
}

const failure = (message) => ({ code: 'LOAD_FAILED', message: expect.stringMatching(message) });

describe('from another origin, the same bits as in Node', () => {
  test.each([
    ['far', 'threads=1', 1],
    ['far', 'threads=auto', 3],
    ['far', 'threads=2&worker', 2],
    ['bundled', 'threads=2', 2],
  ])('in Chromium, at %s/?%s', async (folder, query, threads) => {
    expect(await visit(folder, query)).toEqual({ ...reference, threads });
  });

  test(
    'in Firefox, with threads',
    async () => {
      const paths = ['/far/index.html?threads=2', '/bundled/index.html?threads=2'];
      const options = { isolated: true, strict: false, timeout: TIMEOUT };
      const outputs = await outputsInFirefox(project, paths, options);
      for (const path of paths) {
        expect(JSON.parse(outputs.get(path))).toEqual({ ...reference, threads: 2 });
      }
    },
    2 * TIMEOUT,
  );

  test('on one thread in a page that is not isolated', async () => {
    const report = await visit('far', 'threads=auto', { isolated: false });
    expect(report).toEqual({ ...reference, threads: 1 });
  });

  test("with threads under a policy that allows them, and otherwise on one for 'auto'", async () => {
    const policy = `default-src 'self' ${originOf(cdn)} 'wasm-unsafe-eval'`;
    const allowing = { policy: `${policy}; worker-src blob:` };
    expect(await visit('far', 'threads=auto', allowing)).toEqual({ ...reference, threads: 3 });
    expect(await visit('far', 'threads=auto', { policy })).toEqual({ ...reference, threads: 1 });
  });
});

describe('the error names the cause, and no policy, when', () => {
  test.each([
    ['far', 'oplane.wasm', NOT_FOUND, /oplane.wasm gave status 404/],
    ['far', 'oplane.wasm', A_PAGE, /served as text\/html, is not WebAssembly/],
    ['far', 'oplane.wasm', NO_CORS, /oplane.wasm sends no CORS header/],
    ['far', 'oplane.wasm', { hangsUp: true }, /oplane.wasm is unreachable\)/],
    ['near', 'oplane.wasm', { body: Buffer.from('\0asm\x01\0\0\0\x01\x7f') }, /file is whole/],
  ])('%s, %s is served with %j', async (folder, file, fault, message) => {
    faults[file] = fault;
    const report = await visit(folder, 'threads=1', { isolated: false });
    expect(report).toEqual(failure(message));
    expect(report.message).not.toMatch(/Security Policy/);
  });

  test.each([
    ['far', 'oplane-threads.js', NOT_FOUND, /cannot load the script oplane-threads/],
    ['far', 'oplane-threads.wasm', NOT_FOUND, /status 404.*'threadsWasm'/],
    ['far', 'oplane-threads.wasm', NO_CORS, /oplane-threads.wasm .*sends no CORS header/],
    ['far', 'oplane-worker.js', NO_CORS, /oplane-worker.js .*sends no CORS header/],
    ['far', 'oplane-worker.js', NOT_FOUND, /oplane-worker.js gave status 404/],
    ['near', 'oplane-worker.js', NOT_FOUND, /oplane-worker.js gave status 404/],
    ['near', 'oplane-worker.js', A_PAGE, /oplane-worker.js is served as text\/html/],
    ['near', 'oplane-worker.js', { 'Cross-Origin-Embedder-Policy': null }, /without .*Embedder/],
  ])('with threads, %s, %s is served with %j', async (folder, file, fault, message) => {
    faults[file] = fault;
    const report = await visit(folder, 'threads=2');
    expect(report).toEqual(failure(message));
    expect(report.message).not.toMatch(/Security Policy/);
  });
});

test.each([
  ['near', 1, 'script-src *', /Content Security Policy does without 'wasm-unsafe-eval'/],
  ['far', 1, "connect-src 'self'", /Security Policy's connect-src forbids http.*oplane.wasm/],
  ['near', 2, "worker-src 'none'", /Security Policy's worker-src forbids http.*worker.js/],
  ['far', 2, "worker-src 'self'", /Security Policy's worker-src forbids blob/],
])('%s, with threads: %i, the error names the policy %s', async (folder, threads, policy, text) => {
  expect(await visit(folder, `threads=${threads}`, { policy })).toEqual(failure(text));
});
