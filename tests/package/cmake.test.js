// `cmake --install` from the trees that `npm run test:cpp` built, then `find_package` elsewhere;
// and `add_subdirectory` of the checkout.
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { nativeEnvironment } from '../../scripts/lib/prerequisites.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { commandWith } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';

// The first link with new flags builds Emscripten's system libraries.
const TIMEOUT = 10 * 60_000;
const command = commandWith(nativeEnvironment());

// The logarithms of 2 and 100, then of 4 and 6.
const PRINTED = 'table 0 keeps 2 rows: 0.693147 4.60517\ntable 1 keeps 2 rows: 1.38629 1.79176\n';

function copyConsumer(project) {
  cpSync(join(root, 'tests/package/cmake-consumer'), project, { recursive: true });
  cpSync(join(root, 'examples/c/select_column.c'), join(project, 'select_column.c'));
}

describe.each([
  {
    tree: 'native',
    configure: (prefix) => ['cmake', `-DCMAKE_PREFIX_PATH=${prefix}`],
    run: (program) => [program],
  },
  {
    tree: 'wasm',
    configure: (prefix) => ['emcmake', 'cmake', `-DCMAKE_FIND_ROOT_PATH=${prefix}`],
    run: (program) => [process.execPath, `${program}.js`],
  },
])('an installation of the $tree build', ({ tree, configure, run }) => {
  const project = temporaryFolder();
  const prefix = join(project, 'moved');

  beforeAll(() => {
    command(project, 'cmake', '--install', join(root, 'build', tree), '--prefix', 'installed');
    renameSync(join(project, 'installed'), prefix);
  });

  test('has the public headers, and no path into the checkout', () => {
    expect(readdirSync(join(prefix, 'include'))).toEqual(['oplane', 'oplane.h']);
    expect(readdirSync(join(prefix, 'include/oplane'))).toEqual([
      'detail',
      'family.h',
      'kernels.h',
    ]);
    const files = readdirSync(prefix, { recursive: true }).filter((f) => f.endsWith('.cmake'));
    const text = files.map((file) => readFileSync(join(prefix, file), 'utf8')).join('');
    expect(text).toContain('oplane::oplane');
    expect(text).not.toContain(`${resolve(root)}/`);
  });

  test(
    'is found, linked and run by a C project',
    () => {
      copyConsumer(project);
      command(project, ...configure(prefix), '-B', 'build');
      command(project, 'cmake', '--build', 'build');
      expect(command(project, ...run('build/app'))).toBe(PRINTED);
    },
    TIMEOUT,
  );

  test(
    'is enough for an outside family, which C calls on both engines',
    () => {
      const family = join(project, 'family');
      cpSync(join(root, 'examples/audio-family'), family, { recursive: true });
      command(family, ...configure(prefix), '-B', 'build');
      command(family, 'cmake', '--build', 'build');
      // 1.5x - 0.5x^3 takes 0.5 to 0.6875, and that to 0.86877.
      expect(command(family, ...run('build/crossings'))).toBe(
        'simd128: starts at 0.6875, crosses 4 and 1 times\n' +
          'scalar: starts at 0.8688, crosses 4 and 1 times\n',
      );
    },
    TIMEOUT,
  );
});

describe('the checkout as a subdirectory', () => {
  const project = temporaryFolder();
  // Beside build/wasm, the compiler's commands are the same, and ccache has every object.
  const build = join(root, 'build/subdirectory');
  afterAll(() => rmSync(build, { recursive: true, force: true }));

  test(
    'is built, linked and run by a C project',
    () => {
      copyConsumer(project);
      const options = ['-G', 'Ninja', '-B', build, `-DOPLANE_SOURCE=${root}`, '--fresh'];
      // Within the checkout, Node would read app.js as an ES module.
      options.push(`-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${project}`);
      command(project, 'emcmake', 'cmake', ...options);
      command(project, 'cmake', '--build', build, '--target', 'app');
      expect(command(project, process.execPath, 'app.js')).toBe(PRINTED);
    },
    TIMEOUT,
  );
});
