// Random chains of cheap operators in a plan, beside jax-js's `jit`.
// Start it with `npm run bench:chains -- [seed]`.
import { uniform } from './harness/inputs.js';
import { race } from './harness/race.js';
import { machine, micros, printTable, times } from './harness/report.js';
import { load as loadJax } from './libraries/jax-js.js';
import { loadOplane } from './libraries/oplane.js';

const LENGTHS = [3, 4, 5, 6, 8, 10, 13, 16, 20, 26, 32, 40];
const SIZES = [2 ** 16, 2 ** 20];

let state = Number(process.argv[2] ?? 1);
const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
const pick = (items) => items[below(items.length)];

/** How often each is drawn, its operands, and what jax-js calls it if that differs. */
const OPERATORS = {
  add: [5, 2],
  sub: [4, 2, 'subtract'],
  mul: [6, 2, 'multiply'],
  div: [1, 2, 'trueDivide'],
  maximum: [1, 2],
  minimum: [1, 2],
  abs: [1, 1],
  neg: [1, 1, 'negative'],
  square: [1, 1],
  floor: [1, 1],
  sqrt: [1, 1],
  where: [1, 3],
};
const NAMES = Object.entries(OPERATORS).flatMap(([name, [weight]]) => Array(weight).fill(name));

/** Each link takes the one before, so none is unused. An operand is `{ value }` or `{ number }`. */
function randomChain(length) {
  const inputs = 1 + below(3);
  const links = [];
  const add = (name, ...operands) => ({ value: inputs + links.push({ name, operands }) - 1 });
  let last = { value: 0 };
  while (links.length < length) {
    const name = pick(NAMES);
    const earlier = () => ({ value: below(2) ? below(inputs) : below(inputs + links.length) });
    const other = () => (below(3) ? earlier() : { number: (9 + 2 * below(8)) / 16 });
    if (name === 'sqrt') last = add(name, add('abs', last));
    else if (name === 'where') last = add(name, add('lt', last, other()), earlier(), last);
    // Inputs are far from 0, and so is a number.
    else if (name === 'div') last = add(name, last, { value: below(inputs) });
    else last = OPERATORS[name][1] === 1 ? add(name, last) : add(name, last, other());
  }
  return { inputs, links };
}

/** The chain as a function of tensors. `call(name, operands)` is one library's. */
const spelled =
  ({ links }, call) =>
  (...values) => {
    for (const { name, operands } of links) {
      values.push(
        call(
          name,
          operands.map(({ value, number }) => number ?? values[value]),
        ),
      );
    }
    return values;
  };

const [oplane, jax] = [await loadOplane('oplane'), await loadJax()];
const { np, jitted } = jax.api;
const callOurs = (name, operands) => oplane.api[name](...operands);
const callTheirs = (name, operands) =>
  np[name === 'lt' ? 'less' : (OPERATORS[name][2] ?? name)](...operands.map((x) => x.ref ?? x));

async function measure(chain, size) {
  const inputs = Array.from({ length: chain.inputs }, () => uniform('float32', 0.5, 1.5, [size]));
  const [ours, theirs] = [oplane, jax].map(({ upload }) => inputs.map(upload));
  const plan = oplane.api.plan((...xs) => spelled(chain, callOurs)(...xs).at(-1), ours);
  const runTheirs = jitted((...xs) => spelled(chain, callTheirs)(...xs).at(-1), ...theirs);

  const [found, expected] = [oplane.download(plan.run()), jax.download(await runTheirs())];
  // jax-js divides by a reciprocal, and a last bit can send `floor` or `where` the other way.
  const differs = (x, i) => Math.abs(x - expected[i]) > 1e-3 * (1 + Math.abs(x));
  if (found.filter(differs).length > size / 20) throw new Error(`wrong: ${JSON.stringify(chain)}`);

  const contender = (name, run) => ({
    name,
    async repeat(count) {
      for (let i = 0; i < count; i++) (await run()).dispose();
    },
  });
  const medians = await race([contender('ours', () => plan.run()), contender('jax', runTheirs)]);
  for (const each of [plan, ...ours, ...theirs]) each.dispose();
  return { chain, size, ...medians, ratio: medians.jax / medians.ours };
}

const rows = [];
for (const chain of LENGTHS.map(randomChain)) {
  for (const size of SIZES) rows.push(await measure(chain, size));
}

console.log(`${machine()}, one thread. Medians in µs.`);
printTable(rows, {
  Operators: ({ chain }) => String(chain.links.length),
  Inputs: ({ chain }) => String(chain.inputs),
  Elements: ({ size }) => String(size),
  oplane: ({ ours }) => micros(ours),
  'jax-js': (row) => micros(row.jax),
  Ratio: ({ ratio }) => times(ratio),
});
const logs = rows.map(({ ratio }) => Math.log(ratio));
const [mean, least] = [logs.reduce((a, b) => a + b) / logs.length, Math.min(...logs)].map(Math.exp);
console.log(`Geometric mean ${times(mean)} (target 1.2×); least ${times(least)} (target 0.9×).`);
