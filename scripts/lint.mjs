// Runs clang-format, clang-tidy, Prettier, ESLint, tsc and ruff, and reports all that they find.
//   npm run lint -- [--changed] [paths]     tsc and clang-tidy need a full `npm run build` first
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { locate, provide } from './lib/prerequisites.mjs';
import { announce, capture, fail, installPackages, root } from './lib/process.mjs';
import { selectSources } from './lib/sources.mjs';
import { clangTool, emscriptenEnvironment, ruff } from './lib/toolchain.mjs';

/** The flags under which clang-tidy sees the C++ as Emscripten does. */
function tidyFlags() {
  const env = emscriptenEnvironment();
  const [cache, llvm] = ['CACHE', 'LLVM_ROOT'].map((key) =>
    capture('em-config', [key], { env }).trim(),
  );
  // conda-forge's clang-tidy comes without the compiler's own headers.
  const resources = capture(`${llvm}/clang`, ['-print-resource-dir']).trim();
  provide(['googletest']);
  return [
    ...['-msimd128', '-fwasm-exceptions', '-DOPLANE_SOURCE_DIR=""'],
    ...[
      '--target=wasm32-unknown-emscripten',
      `--sysroot=${cache}/sysroot`,
      `-resource-dir=${resources}`,
    ],
    ...['-iwithsysroot/include/compat', '-Isrc', '-Iinclude', '-Itests/cpp'],
    '-Ibuild/wasm/oplane-generated',
    ...['googletest', 'googlemock'].map(
      (part) => `-isystem${locate('googletest')}/${part}/include`,
    ),
  ];
}

/** Each check is a program and its arguments. */
function* checks({ partial, cpp, python, scripts, prettier }) {
  const packaged = (name) => `node_modules/.bin/${name}`;
  if (prettier.length > 0) yield [packaged('prettier'), '--check', ...prettier];
  if (scripts.length > 0) yield [packaged('eslint'), '--max-warnings=0', ...scripts];
  for (const project of ['js', 'web-demo']) {
    const isSource = (file) => file.startsWith(`${project}/`) && file.endsWith('.ts');
    if (scripts.some(isSource)) yield [packaged('tsc'), '--project', project];
  }
  if (python.length > 0) {
    yield [ruff(), 'check', '--quiet', ...python];
    yield [ruff(), 'format', '--check', ...python];
  }
  if (cpp.length === 0) return;

  yield [clangTool('clang-format'), '--dry-run', '--Werror', ...cpp];
  const flags = tidyFlags();
  for (const file of cpp) {
    const tidy = [clangTool('clang-tidy'), '--quiet', file, '--', ...flags];
    if (file.endsWith('.c')) yield tidy;
    // A full run sees every header through the files that include it.
    else if (partial || file.endsWith('.cpp')) yield [...tidy, '-xc++', '-std=c++20'];
  }
}

installPackages();
const queue = [...checks(selectSources())];
const total = queue.length;
let failures = 0;

async function work() {
  while (queue.length > 0) {
    const [program, ...args] = queue.shift();
    if (queue.length > 0 && queue.length % 20 === 0) announce(`${queue.length} checks to go`);
    await promisify(execFile)(program, args, { cwd: root, maxBuffer: Infinity }).catch((error) => {
      failures++;
      console.error(error.stdout + error.stderr || error.message);
    });
  }
}

announce(`linting (${total} checks)`);
await Promise.all(Array.from({ length: availableParallelism() }, work));
if (failures > 0)
  fail(`${failures} of ${total} checks failed; \`npm run format\` mends the layout`);
announce('no findings');
