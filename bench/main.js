// Measures oplane beside its peers. Start it with `npm run bench`.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { disagreement } from './harness/agreement.js';
import { enter } from './harness/contender.js';
import { memcpy, race, threadGain } from './harness/race.js';
import { machine, printRow, printSummary } from './harness/report.js';
import { loadWorkloads } from './harness/workloads.js';
import { loadOplane } from './libraries/oplane.js';
import { plainJs } from './libraries/plain-js.js';

const OURS = ['aicore', 'aicpu', 'threaded'];

const { values: options, positionals: patterns } = parseArgs({
  options: {
    'no-peers': { type: 'boolean' },
    threads: { type: 'string' },
    json: { type: 'string' },
  },
  allowPositionals: true,
});

const PEER_FILES = {
  numpy: 'numpy-ts',
  tfjs: 'tfjs',
  ort: 'onnxruntime',
  jax: 'jax-js',
  ml: 'ml-matrix',
  pffft: 'pffft',
  fftJs: 'fft-js',
  fourierTransform: 'fourier-transform',
};

/** The peers that these workloads use. */
async function loadPeers(workloads) {
  const peers = [];
  for (const [key, file] of Object.entries(PEER_FILES)) {
    if (!workloads.some((workload) => workload[key])) continue;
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

  const { canonical = (values) => values } = workload;
  const results = new Map();
  for (const each of contenders) results.set(each.name, canonical(await each.result()));
  // Plain JS comes first among the peers. With no peer at all, the scalar kernels are the reference.
  const reference = contenders.find(({ name }) => !OURS.includes(name))?.name ?? 'aicpu';
  const expected = workload.expected ?? results.get(reference);
  const wrong = [...results]
    .map(([name, result]) => [name, disagreement(result, expected, workload)])
    .filter(([, reason]) => reason);

  const threaded = contenders.find(({ name }) => name === 'threaded');
  const times = await race([...contenders.filter((each) => each !== threaded), memcpy]);
  const gain = threaded && (await threadGain(contenders[0], threaded));
  for (const contender of contenders) await contender.dispose();

  const { aicore, aicpu, memcpy: memcpyTime, ...peers } = times;
  const read = workload.inPlace ? [] : Object.values(inputs).map(({ data }) => data);
  const bytes = [...read, expected].reduce((sum, array) => sum + array.byteLength, 0);
  return {
    name: workload.name,
    target: workload.target,
    against: workload.against,
    aicore,
    aicpu,
    gain,
    peers,
    cold: coldTime(workload),
    bandwidthShare: bytes / aicore / (memcpy.bytes / memcpyTime),
    reference: workload.expected ? 'PyTorch' : reference,
    wrong: Object.fromEntries(wrong),
  };
}

const workloads = await loadWorkloads(patterns);
const libraries = [
  await loadOplane('aicore', { platform: 'simd128' }),
  await loadOplane('aicpu', { platform: 'scalar' }),
  ...(options.threads ? [await loadOplane('threaded', { threads: Number(options.threads) })] : []),
  plainJs,
  ...(options['no-peers'] ? [] : await loadPeers(workloads)),
];

const threads = options.threads ? `one thread ("Thread gain": ${options.threads})` : 'one thread';
console.log(`${machine()}, ${threads}. Medians in µs.\n`);
const rows = [];
for (const workload of workloads) {
  rows.push(await measure(workload, libraries));
  printRow(rows.at(-1));
}
printSummary(rows);

if (options.json) writeFileSync(options.json, JSON.stringify(rows, null, 2));
if (rows.some(({ wrong }) => OURS.some((name) => wrong[name]))) {
  console.error('oplane gave a wrong result.');
  process.exitCode = 1;
}
