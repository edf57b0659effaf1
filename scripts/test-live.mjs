// Compares the package as last built with PyTorch, on random calls. PYTHON names the interpreter.
//   npm run test:live -- [--cases count] [--seed number] [--shown failures] [operators]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { announce, root } from './lib/process.mjs';

const require = createRequire(import.meta.url);
const { createRuntime } = require('..');
const { parseCases, Refusal } = require('../tests/js/support/fixtures');
const { replay } = require('../tests/js/support/replay');
const { ENGINE_PLATFORMS } = require('../tests/js/support/runtime');
const { Dice } = require('../tests/reliability/support/dice');

// These have another generator than PyTorch's.
const RANDOM = ['rand', 'randn', 'randint', 'randperm', 'multinomial', 'bernoulli', 'normal'];
const LENGTH_BYTES = 4;

/** The pieces of a stream in which each follows its length. */
async function* batchesOf(stream) {
  let pending = Buffer.alloc(0);
  for await (const chunk of stream) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= LENGTH_BYTES) {
      const end = LENGTH_BYTES + pending.readUInt32LE(0);
      if (pending.length < end) break;
      yield pending.subarray(LENGTH_BYTES, end);
      pending = pending.subarray(end);
    }
  }
}

const text = (fallback) => ({ type: 'string', default: String(fallback) });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cases: text(40_000), seed: text(Date.now() % 1e6), shown: text(3) },
});

const runtimes = await Promise.all(ENGINE_PLATFORMS.map((platform) => createRuntime({ platform })));
const all = runtimes[0].operators.map(({ name }) => name).filter((name) => !RANDOM.includes(name));
const names = positionals.length > 0 ? positionals : all;

announce(`seed ${values.seed}`);
const python = spawn(
  process.env.PYTHON ?? 'python3',
  ['-m', 'tests.reference.live', '--seed', values.seed, '--cases', values.cases, ...names],
  { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] },
);
const closed = once(python, 'close');

const tallies = new Map(names.map((name) => [name, { cases: 0, refused: 0, failures: 0 }]));
for await (const batch of batchesOf(python.stdout)) {
  const cases = parseCases(batch);
  const tally = tallies.get(cases[0].name.replace(/_$/, ''));
  tally.cases += cases.length;
  tally.refused += cases.filter(({ result }) => result instanceof Refusal).length;
  const dice = new Dice(Number(values.seed) + tally.cases);
  for (const [i, op] of runtimes.entries()) {
    for (const failure of replay(op, cases, dice)) {
      if (tally.failures++ < Number(values.shown))
        console.log(`${ENGINE_PLATFORMS[i]}: ${failure}`);
    }
  }
}
const [status] = await closed;

const total = (field) => [...tallies.values()].reduce((sum, tally) => sum + tally[field], 0);
// A mistake in drawing calls looks like a refusal too.
const isAmiss = ({ cases, refused, failures }) => failures > 0 || refused > cases / 2;
const amiss = [...tallies].filter(([, tally]) => isAmiss(tally));
if (amiss.length > 0) console.table(Object.fromEntries(amiss));
console.log(
  `${total('cases')} cases of ${names.length} operators, of which PyTorch refuses ` +
    `${total('refused')}: ${total('failures')} disagreements`,
);
process.exitCode = status === 0 && amiss.length === 0 ? 0 : 1;
