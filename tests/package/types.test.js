// The tarball's types, checked in full, for `import` and for `require`.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { command, tool } from '../support/command.js';
import { projectWithTarball } from './consumer.js';

// The first with `using`. docs/getting-started.md states it.
const OLDEST = 'typescript@5.2.2';
const TIMEOUT = 5 * 60_000;
const NODE_TYPES = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];

const project = projectWithTarball();

beforeAll(() => {
  command(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', OLDEST);
}, TIMEOUT);

/** Copies a .ts file of the project as an ES module and as CommonJS. */
function inBothForms(name) {
  const files = [`${name}.mts`, `${name}.cts`];
  for (const file of files) copyFileSync(join(project, `${name}.ts`), join(project, file));
  return files;
}

describe.each([
  ['our TypeScript', tool('tsc')],
  [OLDEST, 'node_modules/.bin/tsc'],
])('%s finds no fault', (_, tsc) => {
  test.each([
    ["with Node's types and no DOM", 'typed-node', ['--lib', 'es2022', ...NODE_TYPES]],
    ["with the DOM and not Node's types", 'typed-dom', ['--lib', 'es2022,dom']],
    ['in a Web Worker', 'typed', ['--lib', 'es2022,webworker']],
  ])(
    '%s',
    (_, program, libraries) => {
      const files = [...new Set(['typed', 'typed-operators', 'typed-natural', program])].flatMap(
        inBothForms,
      );
      const options = ['--noEmit', '--strict', '--module', 'node16', '--target', 'es2022'];
      expect(command(project, tsc, ...options, ...libraries, ...files)).toBe('');
    },
    TIMEOUT,
  );
});
