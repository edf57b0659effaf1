// What the two phases cost by themselves. Start it with `npm run bench:planning -- [pattern]`.
import { createRuntime } from '../dist/oplane.js';

const op = await createRuntime();

/** The least time of one call in microseconds, over several batches of `count`. */
function micros(count, call, batches = 15) {
  let least = Infinity;
  for (let batch = 0; batch < batches; batch++) {
    const start = performance.now();
    for (let i = 0; i < count; i++) call();
    least = Math.min(least, ((performance.now() - start) * 1000) / count);
  }
  return least;
}

const matrix = op.ones([64, 64]);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const total = (terms) => terms.reduce((sum, term) => sum.add(term));

/** A pipeline of about `count` operators, in which `extend` adds four at a time. */
const chain = (extend) => (count) => (x) =>
  times(count / 4, () => x).reduce((y) => extend(y, x), x.clone());

/** A pipeline over `count` tensors that exist already. */
const overCaptured = (use) => (count) => {
  const tensors = times(count, () => op.ones([4]));
  return () => use(tensors);
};

const PIPELINES = {
  'one chain': chain((y, x) => y.mul(x).add(1).abs().log1p()),
  'with reductions': chain((y, x) =>
    y
      .sub(y.amax({ dim: 1, keepdim: true }))
      .mul(x)
      .abs(),
  ),
  'in place': chain((y, x) => y.mul_(x).add_(1).abs_().log1p_()),
  'stack of sums': (count) => (x) => op.stack(times(count, (i) => x.select(0, i % 64).sum())),
  'cat of captured tensors': overCaptured((tensors) => op.cat(tensors)),
  'writes to captured tensors': overCaptured((tensors) => tensors.forEach((t) => t.neg_())),
  'a result each': overCaptured((tensors) => tensors.map((t) => t.neg())),
  'all alive in one step': (count) => (x) => {
    const terms = times(count / 4, (i) => x.add(i));
    const sum = total(terms);
    return total(terms.map((term) => term.div(sum)));
  },
  'all alive between steps': (count) => (x) => {
    const scans = times(count / 2, (i) => x.index(`0, :${1 + (i % 64)}`).cumsum(0));
    return op.cat(times(count / 2, (i) => scans[(i * 7919) % scans.length].flip([0])));
  },
};

const OPERATORS = [100, 1000, 10_000, 100_000];
const patterns = process.argv.slice(2);
console.log(`Planning, in µs per operator, at ${OPERATORS.join(', ')} operators:`);
for (const [name, make] of Object.entries(PIPELINES)) {
  if (patterns.length > 0 && !patterns.some((pattern) => name.match(pattern))) continue;
  const each = OPERATORS.map((operators) =>
    op.scope(() => {
      const pipeline = make(operators);
      const plan = () => op.plan(pipeline, [matrix]).dispose();
      return micros(Math.ceil(1000 / operators), plan, operators > 10_000 ? 3 : 15) / operators;
    }),
  );
  console.log(`  ${name}: ${each.map((time) => time.toFixed(1)).join(', ')}`);
}

const [a, b, out] = [op.ones([16]), op.ones([16]), op.empty([16])];
const plan = op.plan((x, y) => x.add(y), [a, b]);
const workspace = op.workspace(plan.workspaceSize);
const compiled = op.compile((x, y) => x.add(y));
const RUNS = {
  'with out and a workspace': () => plan.run({ out, workspace }),
  'with other inputs too': () => plan.run({ inputs: [b, a], out, workspace }),
  'with a new result': () => plan.run().dispose(),
  'with other inputs and a new result': () => plan.run({ inputs: [b, a] }).dispose(),
  'the same through op.compile': () => compiled(b, a).dispose(),
};
console.log('Running a plan that adds 16 floats, in µs, kernel included:');
for (const [name, run] of Object.entries(RUNS)) {
  console.log(`  ${name}: ${micros(1e5, run).toFixed(2)}`);
}
