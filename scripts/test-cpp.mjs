// Builds and runs GoogleTest suites, natively under the sanitizers or as wasm under Node.
//   npm run test:cpp -- [--wasm | --tsan] [<folder of tests/cpp> | <tool>] [arguments for that program]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cmakeTree } from './lib/cmake.mjs';
import { announce, root, run } from './lib/process.mjs';

const TREES = { wasm: 'as wasm', tsan: 'under ThreadSanitizer', native: 'under ASan and UBSan' };
const platform = Object.keys(TREES).find((key) => process.argv.includes(`--${key}`)) ?? 'native';
const [name, ...args] = process.argv.slice(2).filter((arg) => arg !== `--${platform}`);

announce(`building the C++ tests ${TREES[platform]}`);
const tree = cmakeTree(platform);
tree.enableTests();

if (name === undefined) {
  tree.build(['all']);
  tree.test([]);
} else {
  const target = existsSync(join(root, 'tests/cpp', name)) ? `${name}_test` : name;
  const program = join(tree.folder, 'bin', target);
  tree.build([target]);
  const options = { env: { GTEST_BRIEF: '1', ...process.env } };
  if (platform === 'wasm') run(process.execPath, [`${program}.cjs`, ...args], options);
  else run(program, args, options);
}
