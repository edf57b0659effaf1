// Times every elementwise operator, and any other that a peer also has.
// Start it with `npm run bench:sweep`.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { disagreement } from '../harness/agreement.js';
import { geometricMean, machine, micros, printTable, times } from '../harness/report.js';
import { loadOplane } from '../libraries/oplane.js';
import { LARGE, SMALL, awkwardSizes, inputsOf, listCases } from './cases.js';
import { enter } from './contender.js';
import { unaccounted } from './coverage.js';
import { CAREFUL, QUICK, sprint } from './sprint.js';

const WORST = 10;
const MOST_REMEASURED = 150;
// Wide enough for a peer's running float32 sum. Accuracy is the tests' business.
const [TOLERANCE, ABSOLUTE_TOLERANCE] = [5e-3, 1e-4];
// At 4,096 elements: more than any peer's cost per call, so it is the peer's loop that is slow.
const SLOW_MICROS = 100;

const { values: options, positionals: patterns } = parseArgs({
  options: { all: { type: 'boolean' }, json: { type: 'string' }, seed: { type: 'string' } },
  allowPositionals: true,
});

const oplane = await loadOplane('oplane');
const peers = [];
for (const file of ['numpy-ts', 'tfjs', 'onnxruntime', 'jax-js']) {
  peers.push(await (await import(`../libraries/${file}.js`)).load());
}

const fastest = (row) => Object.entries(row.peers).sort(([, a], [, b]) => a - b)[0];
const ratio = (row) => fastest(row)[1] / row.oplane;
const isAwkward = ({ size }) => size !== SMALL && size !== LARGE;
const isLost = (row) => ratio(row) < (isAwkward(row) ? 1 : 0.9);
const isRaced = (row) => Object.keys(row.peers).length > 0;

/** Races the candidates that take the case and agree with oplane; the rest are `refused` or `differ`. */
async function measure(testCase, size, candidates, effort) {
  const { entry } = testCase;
  const { absoluteTolerance = ABSOLUTE_TOLERANCE } = entry;
  const context = testCase.context(size);
  const inputs = inputsOf(entry, context);
  const ours = await enter(oplane, entry, context, inputs);
  const contenders = [ours];
  const [refused, differ] = [{}, {}];
  const compared = ({ result }) => (entry.random ? result.slice(0, 1) : result);

  for (const peer of candidates.filter(({ key }) => entry.calls[key])) {
    const theirs = await enter(peer, entry, context, inputs).catch((error) => {
      refused[peer.name] = String(error.message ?? error);
    });
    if (!theirs) continue;
    const reason = disagreement(compared(theirs), compared(ours), {
      tolerance: TOLERANCE,
      absoluteTolerance,
    });
    if (reason) {
      differ[peer.name] = reason;
      await theirs.dispose();
    } else contenders.push(theirs);
  }

  const { oplane: ourTime, ...peerTimes } = await sprint(contenders, effort);
  for (const contender of contenders) await contender.dispose();
  const name = `${testCase.name} ${context.shape.join('×')}`;
  return { name, oplane: ourTime, peers: peerTimes, refused, differ, testCase, size };
}

/** The peers of a row that could be the fastest, at its size or a larger one. */
function rivals(row, slowMicros) {
  const limit = Math.max(slowMicros, 4 * fastest(row)[1]);
  return peers.filter(({ name }) => row.peers[name] <= limit);
}

/** Measures the worst rows again, with more care, until the worst are ones that it has measured. */
async function confirmWorst(rows) {
  const confirmed = new Set();
  while (confirmed.size < MOST_REMEASURED) {
    rows.sort((a, b) => ratio(a) - ratio(b));
    const row = rows.find((row, i) => !confirmed.has(row) && (i < WORST || isLost(row)));
    if (!row) break;
    confirmed.add(row);
    const again = await measure(row.testCase, row.size, rivals(row, 0), CAREFUL);
    row.oplane = Math.min(row.oplane, again.oplane);
    for (const [name, time] of Object.entries(again.peers)) {
      row.peers[name] = Math.min(row.peers[name], time);
    }
  }
  rows.sort((a, b) => ratio(a) - ratio(b));
}

function report(rows) {
  printTable(options.all ? rows : rows.slice(0, WORST), {
    Case: (row) => row.name,
    oplane: (row) => micros(row.oplane),
    'Fastest peer': (row) => `${fastest(row)[0]} ${micros(fastest(row)[1])}`,
    Ratio: (row) => times(ratio(row)),
  });
  const groups = [
    ['all', rows],
    ['4,096 elements', rows.filter(({ size }) => size === SMALL)],
    ['2^20 elements', rows.filter(({ size }) => size === LARGE)],
    ['awkward shapes', rows.filter(isAwkward)],
  ];
  const under = (group) => group.filter(isLost).length;
  printTable(groups, {
    Cases: ([title]) => title,
    Count: ([, group]) => String(group.length),
    'Geometric mean': ([, group]) => times(geometricMean(group.map(ratio))),
    'Under the aim': ([, group]) =>
      `${under(group)} (${((100 * under(group)) / group.length).toFixed(1)} %)`,
  });
}

const objections = ({ refused, differ }) =>
  Object.entries({ ...refused, ...differ })
    .map((pair) => pair.join(': '))
    .join('; ');

function reportAlone(rows) {
  printTable(rows, { 'No peer': (row) => row.name, oplane: (row) => micros(row.oplane) });
  for (const row of rows.filter(objections)) console.log(`${row.name}: ${objections(row)}`);
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

const cases = listCases(oplane.api.operators, peers, patterns);
if (cases.length === 0) {
  fail('No case matches. Their names are like "add float32 row" and "sum int32 last of 3".');
  process.exit();
}

console.log(`${machine()}, one thread. Least times in µs.`);
const nextAwkward = awkwardSizes(Number(options.seed ?? 1));
const rows = [];
for (const testCase of cases) {
  if (process.stderr.isTTY) process.stderr.write(`${testCase.name}\x1b[K\r`);
  const small = await measure(testCase, SMALL, peers, QUICK);
  rows.push(small);
  if (!isRaced(small) && !testCase.entry.mayLackPeers) continue;
  const candidates = isRaced(small) ? rivals(small, SLOW_MICROS) : [];
  for (const size of [LARGE, nextAwkward()])
    rows.push(await measure(testCase, size, candidates, QUICK));
}

const raced = rows.filter(isRaced);
await confirmWorst(raced);
if (raced.length > 0) report(raced);
const unraced = rows.filter((row) => !isRaced(row));
const alone = unraced.filter(({ testCase }) => testCase.entry.mayLackPeers);
if (alone.length > 0) reportAlone(alone);
if (options.json) {
  const plain = rows.map((row) => ({ ...row, testCase: undefined }));
  writeFileSync(options.json, JSON.stringify(plain, null, 2));
}

for (const row of unraced.filter((row) => !alone.includes(row))) {
  fail(`No peer takes and agrees on ${row.name}. ${objections(row)}`);
}
const missing = unaccounted(oplane.api.operators);
if (missing.length > 0) fail(`Neither swept nor listed in coverage.js: ${missing.join(', ')}`);
