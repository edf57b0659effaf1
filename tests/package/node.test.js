// The tarball in Node and its relatives, outside the checkout and with no configuration.
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { locate } from '../../scripts/lib/prerequisites.mjs';
import { command, tool } from '../support/command.js';
import {
  expectExampleToRun,
  projectWithTarball,
  referenceReport,
  withNewestNode,
} from './consumer.js';

const NO_EVAL = '--disallow-code-generation-from-strings';
const PROGRAMS = ['imported.mjs', 'required.cjs'].flatMap((file) => [
  [file, 1],
  [file, 2],
]);

const project = projectWithTarball();
const inProject = (path) => join(project, path);
const node = (...args) => command(project, process.execPath, ...args);
const testIf = (condition) => (condition ? test : test.skip);
let reference;

beforeAll(() => void (reference = referenceReport(project)));

test('the example runs', () => expectExampleToRun(project));

test('the report that all hosts must match is right', () => {
  expect(reference).toMatchObject({
    values: [9, 10, 12],
    refusals: ['SHAPE_MISMATCH', 'BAD_FILE', 'UNSUPPORTED_DTYPE'],
  });
  expect(reference.bits).toContainEqual(expect.stringMatching(/^matmul: float32 \[16,512\] \w+$/));
});

describe.each([
  ['this Node', (...args) => node(NO_EVAL, ...args)],
  ['the newest Node', (...args) => withNewestNode()(project, 'node', NO_EVAL, ...args)],
  ['Bun', (...args) => command(project, locate('bun'), ...args)],
  ['Deno', (...args) => command(project, locate('deno'), '--allow-read', ...args)],
])('in %s', (_, run) => {
  test.each(PROGRAMS)('%s gives the same bits with threads: %i', (file, threads) => {
    expect(JSON.parse(run(file, String(threads)))).toEqual({ ...reference, threads });
  });
});

test.each(['node', 'jsdom'])('default Jest gives the same bits in its %s environment', (name) => {
  writeFileSync(inProject('reference.json'), JSON.stringify(reference));
  copyFileSync(inProject('in-jest.cjs'), inProject('workload.test.js'));
  const report = JSON.parse(command(project, tool('jest'), `--env=${name}`, '--json'));
  expect(report).toMatchObject({ numPassedTests: 1, numFailedTests: 0 });
});

// Node has it from version 24.
test('a Float16Array is float16', () => {
  const program = `require('oplane').createRuntime().then((op) => {
    const tensor = op.tensor(Float16Array.of(1.5));
    console.log(tensor.dtype + ' ' + tensor.item());
  })`;
  expect(withNewestNode()(project, 'node', '--eval', program)).toBe('float16 1.5\n');
});

// V8 turns WebAssembly SIMD off on a processor without SSE4.1.
testIf(process.arch === 'x64')('an engine without SIMD gives LOAD_FAILED with the remedy', () => {
  const program = "require('oplane').createRuntime().catch((e) => console.log(e.code, e.message))";
  expect(node('--no-enable-sse4-1', '--eval', program)).toMatch(/^LOAD_FAILED .*SIMD; use Node 20/);
});
