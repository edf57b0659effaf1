// `cmake --install` from the trees that `npm run test:cpp` built, then `find_package` elsewhere.
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { emscriptenEnvironment } from '../../scripts/lib/toolchain.mjs';
import { commandWith } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';

// The first link with new flags builds Emscripten's system libraries.
const TIMEOUT = 10 * 60_000;
const command = commandWith(emscriptenEnvironment());

describe.each([
  {
    tree: 'native',
    configure: (prefix) => ['cmake', `-DCMAKE_PREFIX_PATH=${prefix}`],
    program: ['build/app'],
  },
  {
    tree: 'wasm',
    configure: (prefix) => ['emcmake', 'cmake', `-DCMAKE_FIND_ROOT_PATH=${prefix}`],
    program: [process.execPath, 'build/app.js'],
  },
])('an installation of the $tree build', ({ tree, configure, program }) => {
  const project = temporaryFolder();
  const prefix = join(project, 'moved');

  beforeAll(() => {
    command(project, 'cmake', '--install', join(root, 'build', tree), '--prefix', 'installed');
    renameSync(join(project, 'installed'), prefix);
  });

  test('has one header, and no path into the checkout', () => {
    expect(readdirSync(join(prefix, 'include'))).toEqual(['oplane.h']);
    const files = readdirSync(prefix, { recursive: true }).filter((f) => f.endsWith('.cmake'));
    const text = files.map((file) => readFileSync(join(prefix, file), 'utf8')).join('');
    expect(text).toContain('oplane::oplane');
    expect(text).not.toContain(`${resolve(root)}/`);
  });

  test(
    'is found, linked and run by a C project',
    () => {
      cpSync(join(root, 'tests/package/cmake-consumer'), project, { recursive: true });
      cpSync(join(root, 'examples/c/select_column.c'), join(project, 'select_column.c'));
      command(project, ...configure(prefix), '-B', 'build');
      command(project, 'cmake', '--build', 'build');
      // The logarithms of 2 and 100, then of 4 and 6.
      expect(command(project, ...program)).toBe(
        'table 0 keeps 2 rows: 0.693147 4.60517\ntable 1 keeps 2 rows: 1.38629 1.79176\n',
      );
    },
    TIMEOUT,
  );
});
