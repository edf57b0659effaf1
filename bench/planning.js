// What the two phases cost by themselves. Start it with `npm run bench:planning`.
import { createRuntime } from '../dist/oplane.js';

const op = await createRuntime();

/** The least time of one call in microseconds, over several batches of `count`. */
function micros(count, call) {
  let least = Infinity;
  for (let batch = 0; batch < 15; batch++) {
    const start = performance.now();
    for (let i = 0; i < count; i++) call();
    least = Math.min(least, ((performance.now() - start) * 1000) / count);
  }
  return least;
}

// Each adds about four operators to a pipeline.
const PIPELINES = {
  'one chain': (y, x) => y.mul(x).add(1).abs().log1p(),
  'with reductions': (y, x) =>
    y
      .sub(y.amax({ dim: 1, keepdim: true }))
      .mul(x)
      .abs(),
  'in place': (y, x) => y.mul_(x).add_(1).abs_().log1p_(),
};

const matrix = op.ones([64, 64]);
console.log('Planning, in µs per operator:');
for (const [name, extend] of Object.entries(PIPELINES)) {
  const times = [100, 1000, 10_000].map((operators) => {
    const pipeline = (x) =>
      Array.from({ length: operators / 4 }).reduce((y) => extend(y, x), x.clone());
    const time = micros(10_000 / operators, () => op.plan(pipeline, [matrix]).dispose());
    return `${(time / operators).toFixed(1)} at ${operators}`;
  });
  console.log(`  ${name}: ${times.join(', ')}`);
}

const [a, b, out] = [op.ones([16]), op.ones([16]), op.empty([16])];
const plan = op.plan((x, y) => x.add(y), [a, b]);
const workspace = op.workspace(plan.workspaceSize);
const RUNS = {
  'with out and a workspace': () => plan.run({ out, workspace }),
  'with other inputs too': () => plan.run({ inputs: [b, a], out, workspace }),
  'with a new result': () => plan.run().dispose(),
};
console.log('Running a plan that adds 16 floats, in µs, kernel included:');
for (const [name, run] of Object.entries(RUNS)) {
  console.log(`  ${name}: ${micros(1e5, run).toFixed(2)}`);
}
