// Measures oplane beside its peers. Start it with `npm run bench`.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { disagreement } from './harness/agreement.js';
import { enter } from './harness/contender.js';
import { memcpy, race } from './harness/race.js';
import { printRow, printSummary } from './harness/report.js';
import { loadWorkloads } from './harness/workloads.js';
import { loadOplane } from './libraries/oplane.js';
import { plainJs } from './libraries/plain-js.js';

const { values: options, positionals: patterns } = parseArgs({
  options: { 'no-peers': { type: 'boolean' }, json: { type: 'string' } },
  allowPositionals: true,
});

async function loadPeers() {
  const peers = [];
  for (const file of ['numpy-ts', 'tfjs', 'onnxruntime', 'jax-js']) {
    peers.push(await (await import(`./libraries/${file}.js`)).load());
  }
  return peers;
}

/** Microseconds for the first call in a new process, before V8 has optimised anything. */
function coldTime(workload) {
  const script = join(import.meta.dirname, 'harness/cold.js');
  return Number(execFileSync(process.execPath, [script, workload.name], { encoding: 'utf8' }));
}

async function measure(workload, libraries) {
  const inputs = workload.inputs();
  const contenders = [];
  for (const library of libraries) {
    if (workload[library.key]) contenders.push(await enter(library, workload, inputs));
  }

  const results = new Map();
  for (const contender of contenders) results.set(contender.name, await contender.result());
  const expected = results.get(plainJs.name);
  const wrong = [...results]
    .map(([name, result]) => [name, disagreement(result, expected, workload.tolerance)])
    .filter(([, reason]) => reason);

  const times = await race([...contenders, memcpy]);
  for (const contender of contenders) contender.dispose();

  const { aicore, aicpu, memcpy: memcpyTime, ...peers } = times;
  const read = workload.inPlace ? [] : Object.values(inputs).map(({ data }) => data);
  const bytes = [...read, expected].reduce((sum, array) => sum + array.byteLength, 0);
  return {
    name: workload.name,
    target: workload.target,
    aicore,
    aicpu,
    peers,
    cold: coldTime(workload),
    bandwidthShare: bytes / aicore / (memcpy.bytes / memcpyTime),
    wrong: Object.fromEntries(wrong),
  };
}

const workloads = await loadWorkloads(patterns);
const libraries = [
  await loadOplane('aicore', 'simd128'),
  await loadOplane('aicpu', 'scalar'),
  plainJs,
  ...(options['no-peers'] ? [] : await loadPeers()),
];

console.log(`Node ${process.version} on ${cpus()[0]?.model}, one thread. Medians in µs.\n`);
const rows = [];
for (const workload of workloads) {
  rows.push(await measure(workload, libraries));
  printRow(rows.at(-1));
}
printSummary(rows);

if (options.json) writeFileSync(options.json, JSON.stringify(rows, null, 2));
if (rows.some(({ wrong }) => wrong.aicore || wrong.aicpu)) {
  console.error('oplane gave a wrong result.');
  process.exitCode = 1;
}
