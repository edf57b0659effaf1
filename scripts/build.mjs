// Builds the package into dist/, redoing only what changed.
//   npm run build -- [--quick]     --quick skips Binaryen's optimiser and the type declarations
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cmakeTree } from './lib/cmake.mjs';
import { announce, installPackages, progress, root, run } from './lib/process.mjs';

const { quick } = parseArgs({ options: { quick: { type: 'boolean' } } }).values;
const flavour = quick ? 'quick' : 'release';

installPackages();
// Imported late, since it needs the packages.
const { bundle, emitDeclarations } = await import('./lib/bundle.mjs');

const tree = cmakeTree('wasm');
announce(`building the wasm module (${flavour}; the first link also builds system libraries)`);
tree.build([`module_${flavour}`]);

const glue = join(tree.folder, flavour, 'oplane.cjs');
const wasm = join(tree.folder, flavour, 'oplane.wasm');
run(process.execPath, ['scripts/generate-operators.mjs', glue, wasm], progress);

announce('bundling dist/');
mkdirSync(join(root, 'dist'), { recursive: true });
copyFileSync(wasm, join(root, 'dist/oplane.wasm'));
await bundle(glue);
if (!quick) emitDeclarations();
