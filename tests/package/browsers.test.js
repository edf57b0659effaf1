// The tarball in pages and workers: unbundled, through Vite and through webpack. Every page but
// those of Vite's development server is under a strict Content Security Policy.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';
import { command, tool } from '../support/command.js';
import {
  addressOf,
  copySite,
  projectWithTarball,
  referenceReport,
  reportOn,
  stop,
} from './consumer.js';
import { outputsInFirefox } from './firefox.js';

const TIMEOUT = 5 * 60_000;
const BUILDS = ['plain', 'vite', 'webpack'];
const PLACES = { 'a page': '', 'a Web Worker': '&worker' };

const project = projectWithTarball();
const inProject = (path) => join(project, path);
let reference;

function buildWithWebpack() {
  const output = { path: inProject('webpack'), filename: 'page.js' };
  // Only its hint about files over 244 KiB is turned off.
  const options = { mode: 'production', entry: './site/page.js', output, performance: false };
  const build = `require(process.argv[1])(${JSON.stringify(options)}, (error, stats) =>
    process.stdout.write(String(error ?? stats.toString('errors-warnings'))))`;
  const webpack = join(root, 'node_modules/webpack');
  expect(command(project, process.execPath, '--eval', build, webpack)).toMatch(
    /compiled successfully$/,
  );
  const page = readFileSync(inProject('site/index.html'), 'utf8');
  writeFileSync(inProject('webpack/index.html'), page.replace('type="module"', 'defer'));
}

beforeAll(() => {
  reference = referenceReport(project);
  copySite(project, 'plain', '');
  buildWithWebpack();
  command(project, tool('vite'), 'build', 'site', '--base', './', '--outDir', '../vite');
}, TIMEOUT);

/** Starts Vite's development server for the enclosing tests. Its `url` is set once it listens. */
function viteServer(...args) {
  const server = {};
  let vite;
  beforeAll(async () => {
    vite = spawn(tool('vite'), ['site', '--host', '127.0.0.1', ...args], { cwd: project });
    server.url = await addressOf(vite);
  });
  afterAll(() => stop(vite));
  return server;
}

describe.each([
  { name: 'on one thread', isolated: false, threads: 1 },
  { name: 'on two threads, with COOP and COEP', isolated: true, threads: 2 },
])('the same bits as in Node, $name', ({ isolated, threads }) => {
  const queries = Object.entries(PLACES).map(([place, flag]) => ({
    place,
    query: `?threads=${threads}${flag}`,
  }));
  const pages = BUILDS.flatMap((build) =>
    queries.map(({ place, query }) => ({ build, place, path: `/${build}/index.html${query}` })),
  );

  describe('in Chromium', () => {
    const open = browse(project, { isolated });
    const vite = viteServer(...(isolated ? ['--config', 'isolated.vite.mjs'] : []));

    test.each(pages)('the $build build in $place', async ({ path }) => {
      expect(await reportOn(await open(path))).toEqual({ ...reference, threads });
    });

    test.each(queries)("Vite's development server in $place", async ({ query }) => {
      expect(await reportOn(await open(vite.url + query))).toEqual({ ...reference, threads });
    });
  });

  describe('in Firefox', () => {
    let outputs;
    beforeAll(async () => {
      const paths = pages.map(({ path }) => path);
      outputs = await outputsInFirefox(project, paths, { isolated, timeout: TIMEOUT });
    }, 2 * TIMEOUT);

    test.each(pages)('the $build build in $place', ({ path }) => {
      expect(JSON.parse(outputs.get(path))).toEqual({ ...reference, threads });
    });
  });
});

describe('a server that answers the request for the wasm with a page', () => {
  const open = browse(project);

  test('gives LOAD_FAILED with the remedy', async () => {
    const page = await open('/visitor/index.html');
    const fallback = { contentType: 'text/html', body: '<!doctype html>' };
    await page.route('**/*.wasm', (route) => route.fulfill(fallback));
    await page.goto(new URL('/vite/index.html', page.url()).href);
    expect(await reportOn(page)).toEqual({
      code: 'LOAD_FAILED',
      message: expect.stringMatching(/served as text\/html.*not WebAssembly.*'wasm' option/),
    });
  });
});
