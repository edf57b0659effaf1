// A machine whose PATH holds only mock programs, so that nothing is really installed or downloaded.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/lib/process.mjs';

/** Shell scripts that leave behind what the real programs would. `place` makes a program. */
const MOCKS = {
  'apt-cache': 'echo "Package: $2"',
  'apt-get': `for word; do
    case "$*:$word" in
      install*:g++) place "$MACHINE/bin/c++" ;;
      install*:googletest) /bin/mkdir "$MACHINE/googletest" ;;
      install*:ccache | install*:chromium | install*:firefox-esr) place "$MACHINE/bin/$word" ;;
      *:download) : > googletest_1.deb ;;
    esac
  done`,
  'dpkg-deb': '/bin/mkdir -p "$3/usr/src/googletest"',
  git: 'for folder; do :; done; /bin/mkdir -p "$folder"',
  micromamba: `case "$8" in
    gxx=*) place "$4/bin/c++" ;;
    firefox=*) place "$4/bin/FirefoxApp/firefox" ;;
    emscripten=*) place "$4/bin/emcc" ;;
    *) place "$4/bin/\${8%=*}" ;;
  esac`,
  npx: `place "$("$NODE" --print "require('playwright-core').chromium.executablePath()")"`,
  emcc: 'echo "emcc (Emscripten gcc/clang-like replacement) 4.0.15"',
};

const PREAMBLE = `#!/bin/sh
echo "\${0##*/} $*" >> "$MACHINE/calls"
place() { /bin/mkdir -p "\${1%/*}"; : > "$1"; /bin/chmod +x "$1"; }
`;

/** Makes a script see the machine's user and processor, and none of this one's own installations. */
const disguise = (folder, { uid, arch }) => `
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  process.getuid = () => ${uid};
  Object.defineProperties(process, { platform: { value: 'linux' }, arch: { value: '${arch}' } });
  const { existsSync } = fs;
  fs.existsSync = (path) =>
    existsSync(path.replace(/^\\/(usr\\/src|Applications)/, () => ${JSON.stringify(folder)}));
  syncBuiltinESMExports();`;

/** `programs` are on its PATH: each a name, or a name and the script to run instead of its mock. */
export function machine(parent, programs, { uid = 1000, arch = 'x64' } = {}) {
  const folder = mkdtempSync(join(parent, 'machine-'));
  const [bin, cache, calls] = ['bin', 'cache', 'calls'].map((name) => join(folder, name));
  mkdirSync(bin);
  for (const program of programs) {
    const [name, script = MOCKS[name] ?? ''] = [program].flat();
    writeFileSync(join(bin, name), `${PREAMBLE}${script}\n`, { mode: 0o755 });
  }

  /** Evaluates `expression` among the exports of scripts/lib/`module`.mjs, as `lib`. */
  function evaluate(module, expression, settings = {}) {
    writeFileSync(calls, '');
    const url = pathToFileURL(join(root, `scripts/lib/${module}.mjs`));
    const program = `${disguise(folder, { uid, arch })}
      const lib = await import('${url}');
      console.log(JSON.stringify((${expression}) ?? null));`;
    const env = {
      PATH: bin,
      HOME: folder,
      OPLANE_CACHE: cache,
      MACHINE: folder,
      NODE: process.execPath,
    };
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['--input-type=module', '--eval', program],
      { cwd: root, env: { ...env, ...settings }, encoding: 'utf8' },
    );
    return {
      status,
      said: stderr,
      value: stdout && JSON.parse(stdout),
      calls: readFileSync(calls, 'utf8').split('\n').filter(Boolean),
    };
  }
  return { folder, bin, cache, evaluate };
}
