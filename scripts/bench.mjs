// Builds the package, installs the peers and runs the benchmark.
//   npm run bench -- [name patterns] [--no-build] [--no-peers] [--json file]
import { join } from 'node:path';
import { installPackages, root, run } from './lib/process.mjs';
import { nodeEnvironment } from './lib/toolchain.mjs';

const args = process.argv.slice(2);
// The peers' half-precision paths need Float16Array.
const env = nodeEnvironment(24);

if (!args.includes('--no-build')) run(process.execPath, ['scripts/build.mjs']);
installPackages(join(root, 'tests/bench'), env);
run('node', ['tests/bench/main.js', ...args.filter((arg) => arg !== '--no-build')], { env });
