import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { locate } from '../../scripts/lib/prerequisites.mjs';

const { chromium } = createRequire(import.meta.url)('playwright-core');

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
const STRICT_POLICY =
  "default-src 'self'; img-src 'self' data:; script-src 'self' 'wasm-unsafe-eval'";

const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Serves a folder as a plain static host would, under a strict CSP unless told otherwise. */
export function staticServer(folder, { isolated = false, strict = true }) {
  return createServer(async (request, response) => {
    const path = join(folder, new URL(request.url, 'http://localhost').pathname);
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body || request.url === '/favicon.ico' ? 200 : 404, {
      'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream',
      ...(strict && { 'Content-Security-Policy': STRICT_POLICY }),
      ...(isolated && ISOLATION),
    });
    response.end(body);
  });
}

export const launchChromium = () =>
  chromium.launch({ executablePath: locate('chromium'), args: ['--disable-quic'] });

/**
 * Gives the enclosing tests a headless Chromium and a server for `folder`. Returns a function that
 * opens a path there, or any URL. An error on a page or in its console fails the test. Only an
 * `isolated` server sends COOP and COEP.
 */
export function browse(folder, { isolated = false } = {}) {
  const server = staticServer(folder, { isolated });
  const errors = [];
  let browser;

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser = await launchChromium();
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  return async (path) => {
    const page = await browser.newPage();
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(new URL(path, `http://127.0.0.1:${server.address().port}`).href);
    return page;
  };
}
