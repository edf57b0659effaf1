// The shape of js/src. Imports of types count as much as any other.
const { readdirSync, readFileSync } = require('node:fs');
const { join, posix } = require('node:path');

const SOURCES = join(__dirname, '../../../js/src');
const PUBLIC_CLASSES = ['plan.ts', 'runtime.ts', 'stream.ts', 'tensor.ts', 'workspace.ts'];

function importsOf(file) {
  const text = readFileSync(join(SOURCES, file), 'utf8');
  const paths = text.matchAll(/(?:from |import |import\(|declare module )'(\.[^']+)'/g);
  return Array.from(paths, ([, path]) => posix.join(posix.dirname(file), path));
}

const FILES = readdirSync(SOURCES, { recursive: true }).filter((file) => file.endsWith('.ts'));
const IMPORTS = new Map(FILES.map((file) => [file, importsOf(file)]));

/** For each file that `start` imports, however indirectly, a shortest chain that leads to it. */
function chainsFrom(start) {
  const chains = new Map(IMPORTS.get(start).map((file) => [file, `${start} > ${file}`]));
  for (const [file, chain] of chains) {
    for (const next of IMPORTS.get(file)) {
      if (!chains.has(next)) chains.set(next, `${chain} > ${next}`);
    }
  }
  return chains;
}

test('the entry point reaches every public class', () => {
  expect([...chainsFrom('index.ts').keys()]).toEqual(expect.arrayContaining(PUBLIC_CLASSES));
});

test('no files import each other in a circle', () => {
  expect(FILES.flatMap((file) => chainsFrom(file).get(file) ?? [])).toEqual([]);
});

test('the bridge imports no public class', () => {
  const bridge = FILES.filter((file) => file.startsWith('bridge/')).map(chainsFrom);
  const chains = bridge.flatMap((from) => PUBLIC_CLASSES.flatMap((file) => from.get(file) ?? []));
  expect(chains).toEqual([]);
});
