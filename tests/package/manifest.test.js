// What the tarball's package.json promises, as the ecosystem's own checkers see it.
import { command, tool } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { packInto } from './consumer.js';

const folder = temporaryFolder();
let tarball;

beforeAll(() => void (tarball = packInto(folder)));

test('publint has no error, warning or suggestion', () => {
  expect(command(folder, tool('publint'), 'run', tarball, '--strict')).toContain('All good!');
});

test('the types are right under every kind of module resolution', () => {
  const modules = ['', '-threads', '-relaxed', '-relaxed-threads'].map(
    (kind) => `oplane${kind}.wasm`,
  );
  const assets = ['--exclude-entrypoints', ...modules];
  const report = command(folder, tool('attw'), tarball, '--no-definitely-typed', ...assets);
  expect(report).toContain('No problems found');
});
