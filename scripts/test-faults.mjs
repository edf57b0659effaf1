// Plants each fault of tests/faults/faults.js in a copy of the sources, and expects a test to fail.
//   npm run test:faults -- [--narrow] [part of a fault's name or file]...
// --narrow gives up on a fault that its own test misses, instead of trying all the others.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { FAULTS } from '../tests/faults/faults.js';
import { mirrorCheckout } from './lib/mirror.mjs';
import { announce, fail, root, run } from './lib/process.mjs';

// Where to look when the expected test misses a fault, quickest first.
const BROAD_SUITES = [
  'tests/cpp/executor',
  'tests/cpp/capi',
  'tests/cpp/kernels',
  'tests/js',
  'tests/cpp/fuzz',
];
const HANG_MILLISECONDS = 10 * 60_000;

const { values, positionals: words } = parseArgs({
  options: { narrow: { type: 'boolean' } },
  allowPositionals: true,
});
const isChosen = ({ name, file }) => words.some((word) => `${name} ${file}`.includes(word));
const faults = words.length > 0 ? FAULTS.filter(isChosen) : FAULTS;
if (faults.length === 0) fail(`no fault matches ${words.join(' or ')}`);

const copy = join(root, 'build/faults');
mirrorCheckout(copy);
// The copy's scripts build the copy.
const { cmakeTree } = await import(pathToFileURL(join(copy, 'scripts/lib/cmake.mjs')).href);
const tree = cmakeTree('wasm');
tree.enableTests();

/** Builds a suite and gives Node's arguments for it. A build that fails ends the script. */
function prepare(suite) {
  if (suite.startsWith('tests/cpp/')) {
    const target = `${basename(suite)}_test`;
    tree.build([target], { stdio: 'pipe' });
    return [join(tree.folder, 'bin', `${target}.cjs`), '--gtest_fail_fast'];
  }
  run(process.execPath, ['scripts/build.mjs', '--quick'], { cwd: copy, stdio: 'pipe' });
  const jest = ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js'];
  return [...jest, `faults/${suite}`, '--runInBand', '--bail'];
}

function fails(suite) {
  const options = { cwd: copy, stdio: 'ignore', timeout: HANG_MILLISECONDS, killSignal: 'SIGKILL' };
  return spawnSync(process.execPath, prepare(suite), options).status !== 0;
}

/** The first suite that fails with the fault in place, if any does. */
function findCatcher({ name, file, text, replacement, caughtBy }) {
  const path = join(copy, file);
  const original = readFileSync(path, 'utf8');
  const parts = original.split(text);
  if (parts.length !== 2) fail(`${file} has ${parts.length - 1} places where ${name}; expected 1`);
  writeFileSync(path, parts.join(replacement));
  const catcher = [...new Set([caughtBy, ...(values.narrow ? [] : BROAD_SUITES)])].find(fails);
  writeFileSync(path, original);
  return catcher;
}

const catchers = faults.map((fault) => {
  const catcher = findCatcher(fault);
  const surprise = catcher === fault.caughtBy ? '' : `, not by ${fault.caughtBy}`;
  console.log(`${fault.name}: ${catcher ? `caught by ${catcher}${surprise}` : 'SURVIVED'}`);
  return catcher;
});

const caught = catchers.filter(Boolean);
announce('checking that those tests pass without a fault');
const broken = [...new Set(caught)].find(fails);
if (broken) fail(`${broken} fails without a fault, so it has caught nothing`);
console.log(`${caught.length} of ${faults.length} faults were caught`);
process.exitCode = caught.length === faults.length ? 0 : 1;
