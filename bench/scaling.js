// How time and memory grow with ten times the input. Start it with `npm run bench:scaling`.
import { createRuntime } from '../dist/oplane.js';
import { planDetection } from '../js/examples/detect-boxes.mjs';
import { planImageInput } from '../js/examples/image-to-input.mjs';
import { planLogMel } from '../js/examples/log-mel.mjs';
import { planSearch } from '../js/examples/search-embeddings.mjs';
import { heatColours, planView } from '../js/examples/view-volume.mjs';
import { machine, micros, printTable, times } from './harness/report.js';
import { detectorOutput, scatteredBoxes } from './workloads/vision.js';

const FACTOR = 10;
const ROUNDS = 15;

const side = (length, scale) => Math.round(length * Math.sqrt(scale));
const nLogN = (n) => (FACTOR * Math.log(FACTOR * n)) / Math.log(n);
const planOf = (op, pipeline, ...shapes) =>
  op.plan(
    pipeline,
    shapes.map((shape) => op.rand(shape)),
  );

/** `plan` takes 1 or FACTOR. Memory should grow by FACTOR, and so should time unless it is given. */
const CASES = {
  // The yardstick: what leaving the cache does to work that is plainly linear.
  copy: { plan: (op, scale) => planOf(op, (x) => x.clone(), [2 ** 20 * scale]) },
  job_image: {
    plan(op, scale) {
      const shape = [side(720, scale), side(1280, scale), 4];
      const pixels = op.randint(0, 256, shape, { dtype: 'uint8' });
      return planImageInput(op, pixels, { size: side(640, scale) });
    },
  },
  job_detection: {
    plan(op, scale) {
      const { data, shape } = detectorOutput(8400 * scale);
      return planDetection(op, op.tensor(data, { shape }));
    },
  },
  log_mel: { plan: (op, scale) => planLogMel(op, op.rand([30 * 16000 * scale])) },
  job_search: {
    plan: (op, scale) =>
      planSearch(op, op.rand([100_000 * scale, 384]), op.rand([32, 384]), op.ones([32])),
  },
  job_viewer: {
    plan(op, scale) {
      const slice = op.rand([side(1024, scale), side(1024, scale)]);
      return planView(op, slice.mul_(8).exp_(), heatColours(op));
    },
  },
  sort: {
    time: nLogN(2 ** 20),
    plan: (op, scale) => planOf(op, (x) => x.sort(), [2 ** 20 * scale]),
  },
  window_median: {
    plan: (op, scale) =>
      planOf(op, (x) => x.unfold(0, 501, 1).median({ dim: 1 }), [20_000 * scale]),
  },
  nms: {
    time: nLogN(20_000),
    plan(op, scale) {
      const count = 20_000 * scale;
      const scene = [scatteredBoxes(op, count, side(2000, scale)), op.rand([count])];
      return op.plan((boxes, scores) => op.nms(boxes, scores, 0.5), scene);
    },
  },
  rfft: {
    time: nLogN(2 ** 16),
    plan: (op, scale) => planOf(op, (x) => x.rfft(), [2 ** 16 * scale]),
  },
  matmul: {
    time: FACTOR ** 1.5,
    plan(op, scale) {
      const square = [side(512, scale), side(512, scale)];
      return planOf(op, (a, b) => a.matmul(b), square, square);
    },
  },
};

/** Each size has a runtime of its own, so that its heap's size is its peak. They take turns. */
async function measure(makePlan) {
  const sizes = [];
  for (const scale of [1, FACTOR]) {
    const op = await createRuntime();
    sizes.push({ op, plan: makePlan(op, scale), runs: FACTOR / scale, time: Infinity });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const size of sizes) {
      // Samples of equal length are equally exposed to the machine's load.
      const start = performance.now();
      for (let run = 0; run < size.runs; run++) size.op.scope(() => void size.plan.run());
      size.time = Math.min(size.time, ((performance.now() - start) * 1000) / size.runs);
    }
    // V8 installs optimised code between tasks.
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return sizes.map(({ op, plan, time }) => {
    const figures = { time, workspace: plan.workspaceSize, heap: op.memory().heapBytes };
    op.dispose();
    return figures;
  });
}

const patterns = process.argv.slice(2);
const rows = [];
for (const [name, { plan, time = FACTOR }] of Object.entries(CASES)) {
  if (patterns.length > 0 && !patterns.some((pattern) => name.match(pattern))) continue;
  const [small, large] = await measure(plan);
  rows.push({ name, expected: time, small, large });
}

const megabytes = (bytes) => micros(bytes / 1e6);
const both = (field, format) => (row) =>
  `${format(row.small[field])} → ${format(row.large[field])}`;
const growth =
  (field) =>
  ({ small, large }) =>
    small[field] > 0 ? times(large[field] / small[field]) : '';

console.log(`${machine()}, one thread. Least times; the heap includes inputs and results.`);
printTable(rows, {
  Workload: (row) => row.name,
  'Time, µs': both('time', micros),
  'Time growth': growth('time'),
  'Expected of time': (row) => times(row.expected),
  'Workspace, MB': both('workspace', megabytes),
  'Workspace growth': growth('workspace'),
  'Heap, MB': both('heap', megabytes),
  'Heap growth': growth('heap'),
  'Expected of memory': () => times(FACTOR),
});
