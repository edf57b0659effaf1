// The tarball in pages and workers: unbundled, through Vite and through webpack. Every page but
// those of Vite's development server is under a strict Content Security Policy.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';
import { command, tool } from '../support/command.js';
import { projectWithTarball, referenceReport } from './consumer.js';
import { outputsInFirefox } from './firefox.js';

const TIMEOUT = 5 * 60_000;
const BUILDS = ['plain', 'vite', 'webpack'];
const PLACES = { 'a page': '', 'a Web Worker': '&worker' };

const project = projectWithTarball();
const inProject = (path) => join(project, path);
let reference;

/** Copies the site with a URL in place of each of the package's names. */
function buildPlain() {
  const { exports } = JSON.parse(readFileSync(inProject('node_modules/oplane/package.json')));
  const source = readFileSync(inProject('site/run.js'), 'utf8').replace(
    /'oplane(.*?)'/g,
    (_, subpath) => `'${posix.join('/node_modules/oplane', exports[`.${subpath}`].import)}'`,
  );
  cpSync(inProject('site'), inProject('plain'), { recursive: true });
  writeFileSync(inProject('plain/run.js'), source);
}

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
  buildPlain();
  buildWithWebpack();
  command(project, tool('vite'), 'build', 'site', '--base', './', '--outDir', '../vite');
}, TIMEOUT);

/** Starts Vite's development server for the enclosing tests. Its `url` is set once it listens. */
function viteServer(...args) {
  const server = {};
  let vite;
  beforeAll(async () => {
    vite = spawn(tool('vite'), ['site', '--host', '127.0.0.1', ...args], { cwd: project });
    server.url = await new Promise((resolve, reject) => {
      vite.once('exit', () => reject(new Error('Vite ended before it served the page')));
      vite.stdout.on('data', (text) => {
        const match = /http:\S+/.exec(stripVTControlCharacters(String(text)));
        if (match) resolve(match[0]);
      });
    });
  });
  afterAll(() => vite.kill() && once(vite, 'exit'));
  return server;
}

async function reportOn(page) {
  const report = JSON.parse(await page.textContent('output', { timeout: 50_000 }));
  await page.close();
  return report;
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
