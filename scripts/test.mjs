// Installs what is missing, builds the package and runs every test.
import { run } from './lib/process.mjs';

const script = (name, ...args) => run(process.execPath, [`scripts/${name}.mjs`, ...args]);
script('setup');
script('build');
script('test-cpp');
script('test-cpp', '--wasm');
script('test-cpp', '--tsan', 'threads');
const reporters = ['--reporters=default', '--reporters=./scripts/lib/skipped-tests.mjs'];
// Jest would leave one core idle.
script('test-js', 'tests', 'bench', '--maxWorkers=100%', ...reporters);
