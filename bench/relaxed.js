// The platform relaxed128 beside simd128. Start it with `npm run bench:relaxed -- [pattern]`.
import { sprint, CAREFUL } from './sweep/sprint.js';
import { machine, micros, printTable, times } from './harness/report.js';
import { loadOplane } from './libraries/oplane.js';

const MATRIX = [1024, 1024];
const unary = (name, dtype, target) => [
  `${name} ${dtype}`,
  MATRIX,
  dtype,
  (x) => x[name](),
  target,
];

/** A name, the input's shape and dtype, the call, and the gain aimed for if it is over 0.95. */
const CASES = [
  ...Object.entries({ exp: 1.4, log1p: 1.25, tanh: 1.25 }).flatMap(([name, target]) => [
    unary(name, 'float32', target),
    unary(name, 'float64'),
  ]),
  ...['log', 'sigmoid', 'sinh', 'erf', 'gelu', 'sin', 'asin', 'sqrt', 'sum', 'rfft'].map((name) =>
    unary(name, 'float32'),
  ),
  ['softmax float32', MATRIX, 'float32', (x) => x.softmax(1)],
  ['rfft of 65,536', [65_536], 'float32', (x) => x.rfft()],
  ['matmul float32', [512, 512], 'float32', (x) => x.matmul(x), 1.1],
  ['matmul float64', [256, 256], 'float64', (x) => x.matmul(x), 1.1],
  ['matmul complex64', [256, 256], 'complex64', (x) => x.matmul(x)],
];

const patterns = process.argv.slice(2);
const runtimes = [];
for (const platform of ['relaxed128', 'simd128']) {
  runtimes.push((await loadOplane(platform, { platform })).api);
}
if (runtimes[0].platform !== 'relaxed128') throw new Error('this engine lacks relaxed SIMD');

const rows = [];
for (const [name, shape, dtype, call, target = 0.95] of CASES) {
  if (patterns.length > 0 && !patterns.some((pattern) => name.match(pattern))) continue;
  const inputs = runtimes.map((op) => op.rand(shape, { dtype, seed: 1 }));
  const contenders = inputs.map((x, i) => ({
    name: runtimes[i].platform,
    repeat(count) {
      for (let turn = 0; turn < count; turn++) call(x).dispose();
    },
  }));
  rows.push({ name, target, ...(await sprint(contenders, { ...CAREFUL, budgetMicros: 250_000 })) });
  for (const x of inputs) x.dispose();
}

console.log(`${machine()}, one thread. Least times in µs.`);
printTable(rows, {
  Case: (row) => row.name,
  simd128: (row) => micros(row.simd128),
  relaxed128: (row) => micros(row.relaxed128),
  Gain: (row) => times(row.simd128 / row.relaxed128),
  Target: (row) =>
    `${row.target}× ${row.simd128 / row.relaxed128 >= row.target ? 'met' : 'MISSED'}`,
});
