// Builds the package into dist/, redoing only what changed.
//   npm run build -- [--quick [--threads] [--relaxed]]
// --quick skips Binaryen's optimiser, Terser and the type declarations. It links the threaded and the
// relaxed modules again only if asked to.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cmakeTree } from './lib/cmake.mjs';
import { announce, installPackages, progress, root, run } from './lib/process.mjs';

const flag = { type: 'boolean' };
const { quick, threads, relaxed } = parseArgs({
  options: { quick: flag, threads: flag, relaxed: flag },
}).values;
const flavour = quick ? 'quick' : 'release';

/** Each file of dist/, with its target, where that writes it, and whether --quick links it. */
const MODULES = [
  ['oplane.wasm', `module_${flavour}`, `${flavour}/oplane.wasm`, true],
  ['oplane-threads.wasm', `threads_${flavour}`, `${flavour}/oplane-threads.wasm`, threads],
  ['oplane-relaxed.wasm', `module_relaxed_${flavour}`, `relaxed_${flavour}/oplane.wasm`, relaxed],
  [
    'oplane-relaxed-threads.wasm',
    `threads_relaxed_${flavour}`,
    `relaxed_${flavour}/oplane-threads.wasm`,
    relaxed && threads,
  ],
];

// npm 10 prepares a package even for `npm pack --ignore-scripts`, while tests may be reading dist/.
const {
  npm_lifecycle_event: event,
  npm_command: command,
  npm_config_ignore_scripts: skips,
} = process.env;
if (event === 'prepare' && command === 'pack' && skips === 'true') process.exit();

installPackages();
// Imported late, since it needs the packages.
const { bundle, emitDeclarations, squeezeBrowserBundle } = await import('./lib/bundle.mjs');

const tree = cmakeTree('wasm');
announce(`building the wasm module (${flavour}; the first link also builds system libraries)`);
const linked = (file) => join(tree.folder, flavour, file);
const isDue = ([, , path, isAskedFor]) =>
  !quick || isAskedFor || !existsSync(join(tree.folder, path));
tree.build(MODULES.filter(isDue).map(([, target]) => target));

const [glue, wasm] = [linked('oplane.cjs'), linked('oplane.wasm')];
run(process.execPath, ['scripts/generate-operators.mjs', glue, wasm], progress);

announce('bundling dist/');
mkdirSync(join(root, 'dist'), { recursive: true });
for (const [file, , path] of MODULES)
  copyFileSync(join(tree.folder, path), join(root, 'dist', file));
await bundle(glue, linked('oplane-threads.cjs'));
if (!quick) {
  await squeezeBrowserBundle(glue);
  emitDeclarations();
}
