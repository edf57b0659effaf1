// Builds and runs GoogleTest suites, natively under the sanitizers or as wasm under Node.
//   npm run test:cpp -- [--wasm] [<folder of tests/cpp> | <tool>] [arguments for that program]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cmakeTree } from './lib/cmake.mjs';
import { announce, root, run } from './lib/process.mjs';

const wasm = process.argv.includes('--wasm');
const [name, ...args] = process.argv.slice(2).filter((arg) => arg !== '--wasm');

announce(`building the C++ tests ${wasm ? 'as wasm' : 'natively, under ASan and UBSan'}`);
const tree = cmakeTree(wasm ? 'wasm' : 'native');
tree.enableTests();

if (name === undefined) {
  tree.build(['all']);
  tree.test([]);
} else {
  const target = existsSync(join(root, 'tests/cpp', name)) ? `${name}_test` : name;
  const program = join(tree.folder, 'bin', target);
  tree.build([target]);
  const options = { env: { GTEST_BRIEF: '1', ...process.env } };
  if (wasm) run(process.execPath, [`${program}.cjs`, ...args], options);
  else run(program, args, options);
}
