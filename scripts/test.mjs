// Builds the package and runs every test.
import { run } from './lib/process.mjs';
import { findChromium, findFirefox, requireNativeCompiler } from './lib/toolchain.mjs';

// A missing prerequisite is reported now, not after minutes of building.
requireNativeCompiler();
findChromium();
findFirefox();

const script = (name, ...args) => run(process.execPath, [`scripts/${name}.mjs`, ...args]);
script('build');
script('test-cpp');
script('test-cpp', '--wasm');
script('test-cpp', '--tsan', 'threads');
// Jest would leave one core idle.
script('test-js', 'tests', 'bench', '--maxWorkers=100%');
