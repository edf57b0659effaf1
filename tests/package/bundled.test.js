// The tarball in programs that esbuild bundles for Node.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { command, tool } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { projectWithTarball, referenceReport, withNewestNode } from './consumer.js';

const NO_EVAL = '--disallow-code-generation-from-strings';
const EXTENSIONS = { cjs: 'cjs', esm: 'mjs' };
const BUILDS = ['imported.mjs', 'required.cjs'].flatMap((entry) => [
  [entry, 'cjs'],
  [entry, 'esm'],
]);

const project = projectWithTarball();
// As on a server that was sent the bundle alone.
const deployed = temporaryFolder();
const node = (...args) => command(deployed, process.execPath, NO_EVAL, ...args);
let reference;

beforeAll(() => void (reference = referenceReport(project)));

function bundle(folder, entry, format, ...flags) {
  const file = join(folder, `bundle.${EXTENSIONS[format]}`);
  const options = ['--bundle', '--platform=node', `--format=${format}`, `--outfile=${file}`];
  command(project, tool('esbuild'), entry, ...options, ...flags);
  return file;
}

test.each(BUILDS)('%s as %s gives the same bits, on one thread and on two', (entry, format) => {
  const file = bundle(deployed, entry, format);
  for (const threads of [1, 2]) {
    expect(JSON.parse(node(file, String(threads)))).toEqual({ ...reference, threads });
  }
});

test('so does a minified bundle on the newest Node', () => {
  const file = bundle(deployed, 'imported.mjs', 'esm', '--minify', '--keep-names');
  const report = withNewestNode()(deployed, 'node', file, '2');
  expect(JSON.parse(report)).toEqual({ ...reference, threads: 2 });
});

// Naming conditions of one's own takes away 'module', by which the package knows a bundler.
describe.each([
  ['imported.mjs', 'esm'],
  ['imported.mjs', 'cjs'],
  ['required.cjs', 'cjs'],
])('with --conditions, %s as %s', (entry, format) => {
  const CONDITIONS = '--conditions=production';

  test.each(['1', '2'])('names the setting that mends it, with threads: %s', (threads) => {
    expect(JSON.parse(node(bundle(deployed, entry, format, CONDITIONS), threads))).toEqual({
      code: 'LOAD_FAILED',
      message: expect.stringMatching(/if this program is bundled, mark .*'oplane' as external/),
    });
  });

  test('runs with that setting', () => {
    const file = bundle(project, entry, format, CONDITIONS, '--external:oplane');
    expect(JSON.parse(node(file, '2'))).toEqual({ ...reference, threads: 2 });
  });
});

test("a worker's script that was left behind is named, and 'auto' does without", () => {
  const file = bundle(deployed, 'required.cjs', 'cjs', '--conditions=production');
  const modules = ['oplane.wasm', 'oplane-threads.wasm'];
  for (const name of modules) {
    copyFileSync(join(project, 'node_modules/oplane/dist', name), join(deployed, name));
  }
  const reports = ['2', 'auto'].map((threads) => JSON.parse(node(file, threads)));
  for (const name of modules) rmSync(join(deployed, name));
  expect(reports).toEqual([
    { code: 'LOAD_FAILED', message: expect.stringMatching(/worker.cjs is missing.*as external/) },
    { ...reference, threads: 1 },
  ]);
});
