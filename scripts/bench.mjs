// Builds the package, installs the peers and runs the benchmark.
//   npm run bench -- [name patterns] [--no-build] [--no-peers] [--threads n] [--json file]
//   npm run bench:sweep -- [name patterns] [--no-build] [--all] [--seed n] [--json file]
//   npm run bench:scaling -- [name patterns] [--no-build], and likewise bench:awkward, bench:relaxed
//   npm run bench:browser -- [--no-build], and likewise bench:chains, bench:planning and bench:loading
import { join } from 'node:path';
import { installPackages, root, run } from './lib/process.mjs';
import { nodeEnvironment } from './lib/toolchain.mjs';

const PROGRAMS = {
  // The sweep has no time to warm kernels up, so every library's are optimised at their first call.
  '--sweep': ['--no-liftoff', 'bench/sweep/main.js'],
  '--browser': ['bench/browser/main.js'],
  '--scaling': ['bench/scaling.js'],
  '--awkward': ['--no-liftoff', 'bench/awkward.js'],
  '--chains': ['bench/chains.js'],
  '--relaxed': ['--no-liftoff', 'bench/relaxed.js'],
  '--planning': ['bench/planning.js'],
  '--loading': ['bench/loading.js'],
};

const args = process.argv.slice(2);
// The peers' half-precision paths need Float16Array.
const env = nodeEnvironment(24);

if (!args.includes('--no-build')) run(process.execPath, ['scripts/build.mjs']);
installPackages(join(root, 'bench'), env);
const program = PROGRAMS[args[0]] ?? ['bench/main.js'];
const passed = args.filter((arg) => arg !== '--no-build' && !Object.hasOwn(PROGRAMS, arg));
run('node', [...program, ...passed], { env });
