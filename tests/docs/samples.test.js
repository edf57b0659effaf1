// Runs the manual's JavaScript against the tarball, in a temporary folder.
import { cpSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { projectWithTarball, withNewestNode } from '../package/consumer.js';
import { command, tool } from '../support/command.js';
import { PAGES, programsOf, readPage } from './samples.js';

const OTHER_LIBRARIES = ['ndarray', 'onnxruntime-web'];

const project = projectWithTarball();
// The newest, for `using`.
const inNewestNode = withNewestNode();

beforeAll(() => {
  cpSync(join(root, 'tests/docs/shown.mjs'), join(project, 'shown.mjs'));
  for (const name of OTHER_LIBRARIES) {
    symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name));
  }
});

function runInNode(source) {
  writeFileSync(join(project, 'sample.mjs'), `${source}\nconsole.log('\\nThe end');`);
  expect(inNewestNode(project, 'node', 'sample.mjs')).toMatch(/\nThe end\n/);
}

test.each(PAGES.flatMap(programsOf))('$page:$line runs', ({ source }) => runInNode(source));

test('every call in the last column of the migration tables runs', () => {
  const page = 'docs/migrating.md';
  const cells = [...readPage(page).matchAll(/^\|.*\| `([^`]+)` *\|$/gm)].map(([, cell]) => cell);
  expect(cells.length).toBeGreaterThan(30);
  runInNode(programsOf(page)[0].source + cells.map((cell) => `${cell};\n`).join(''));
});

test('a value that differs from the one shown fails its sample', () => {
  const sample = (text) => `import { shown } from './shown.mjs'; shown([0.25, 2], '${text}');`;
  runInNode(sample('[0.2…, 2]'));
  expect(() => runInNode(sample('[0.2, 2]'))).toThrow('[0.25, 2] is shown as [0.2, 2]');
  expect(programsOf('README.md')[0].source).toMatch(/^shown\(/m);
});

test('the API reference builds without a warning, and has each entry point', () => {
  const folder = join(project, 'reference');
  command(root, tool('typedoc'), '--out', folder, '--treatWarningsAsErrors');
  const functions = readdirSync(join(folder, 'functions'));
  expect(functions).toEqual(
    expect.arrayContaining(
      ['createRuntime', 'readNpy', 'toOnnx'].map((name) => expect.stringContaining(name)),
    ),
  );
});
