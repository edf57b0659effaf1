// Builds the package into dist/, redoing only what changed.
//   npm run build -- [--quick [--threads]]
// --quick skips Binaryen's optimiser, Terser and the type declarations, and links the threaded module
// again only with --threads.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cmakeTree } from './lib/cmake.mjs';
import { announce, installPackages, progress, root, run } from './lib/process.mjs';

const flag = { type: 'boolean' };
const { quick, threads } = parseArgs({ options: { quick: flag, threads: flag } }).values;
const flavour = quick ? 'quick' : 'release';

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
const skipsThreads = quick && !threads && existsSync(linked('oplane-threads.wasm'));
tree.build([`module_${flavour}`, ...(skipsThreads ? [] : [`threads_${flavour}`])]);

const [glue, wasm] = [linked('oplane.cjs'), linked('oplane.wasm')];
run(process.execPath, ['scripts/generate-operators.mjs', glue, wasm], progress);

announce('bundling dist/');
mkdirSync(join(root, 'dist'), { recursive: true });
for (const file of ['oplane.wasm', 'oplane-threads.wasm']) {
  copyFileSync(linked(file), join(root, 'dist', file));
}
await bundle(glue, linked('oplane-threads.cjs'));
if (!quick) {
  await squeezeBrowserBundle();
  emitDeclarations();
}
