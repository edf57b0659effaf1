// The half of the browser benchmark that runs in the page.
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { env } from 'onnxruntime-web';
import { disagreement } from '../harness/agreement.js';
import { enter } from '../harness/contender.js';
import { race } from '../harness/race.js';
import { load as loadJax } from '../libraries/jax-js.js';
import { load as loadOrt } from '../libraries/onnxruntime.js';
import { loadOplane } from '../libraries/oplane.js';
import { plainJs } from '../libraries/plain-js.js';
import { load as loadTfjs } from '../libraries/tfjs.js';
import elementwise from '../workloads/elementwise.js';
import matmul from '../workloads/matmul.js';
import plans from '../workloads/plans.js';

const PEERS = '/bench/node_modules';
setWasmPaths(`${PEERS}/@tensorflow/tfjs-backend-wasm/dist/`);
env.wasm.wasmPaths = `${PEERS}/onnxruntime-web/dist/`;

const claimCores = (value) => Object.defineProperty(navigator, 'hardwareConcurrency', { value });

const LOADERS = {
  oplane: (options) => loadOplane('oplane', options),
  ORT: loadOrt,
  // tfjs takes at most a thread for every two logical cores, and jax-js always one for each.
  tfjs(options) {
    claimCores(2 * options.threads);
    return loadTfjs(options);
  },
  'jax-js'(options) {
    claimCores(options.threads);
    return loadJax();
  },
};

/** ONNX has no log1p, so ORT gets log(1 + x), as tfjs computes it. */
const logOfOnePlus = (x) => ({
  integer: ['Constant', [], { value_int: 1 }],
  one: ['CastLike', ['integer', x]],
  shifted: ['Add', [x, 'one']],
  y: ['Log', ['shifted']],
});
const MAGNITUDE = {
  aa: ['Mul', ['a', 'a']],
  bb: ['Mul', ['b', 'b']],
  squares: ['Add', ['aa', 'bb']],
  magnitude: ['Sqrt', ['squares']],
};

const named = (workloads, wanted) => workloads.find(({ name }) => name === wanted);
const withOrt = (workload, nodes) => ({
  ...workload,
  ort: (inputs, { model }) => model(inputs, nodes),
});
const WORKLOADS = [
  withOrt(named(elementwise, 'log1p_f32'), logOfOnePlus('x')),
  withOrt(named(plans, 'log_magnitude'), { ...MAGNITUDE, ...logOfOnePlus('magnitude') }),
  named(matmul, 'matmul'),
];

/** Median microseconds by workload. Throws if a result is wrong. */
export async function timeWorkloads(name, threads) {
  const library = await LOADERS[name]({ threads });
  const medians = {};
  for (const workload of WORKLOADS) {
    const inputs = workload.inputs();
    const contender = await enter(library, workload, inputs);
    const expected = await (await enter(plainJs, workload, inputs)).result();
    const tolerances = name === 'oplane' ? workload : { tolerance: 1e-4, absoluteTolerance: 1e-6 };
    const reason = disagreement(await contender.result(), expected, tolerances);
    if (reason) throw new Error(`${name} on ${workload.name}: ${reason}`);
    medians[workload.name] = (await race([contender]))[name];
    await contender.dispose();
  }
  return medians;
}

const PLAN_MILLIS = 1000;
const TIMER_MILLIS = 4;

/** The most milliseconds by which a repeating timer fires late until `work` settles. */
async function worstLateness(work) {
  let worst = 0;
  let due = performance.now() + TIMER_MILLIS;
  const tick = () => {
    worst = Math.max(worst, performance.now() - due);
    due = performance.now() + TIMER_MILLIS;
  };
  const timer = setInterval(tick, TIMER_MILLIS);
  await work();
  clearInterval(timer);
  // The timer never fires at all if the work blocks to its end.
  tick();
  return worst;
}

/** Queues a plan of about a second, and reports its milliseconds and the timers' lateness. */
export async function timeTimers(threads) {
  const { api: op } = await loadOplane('oplane', { threads });
  const x = op.rand([1024, 1024], { seed: 1 });
  const layers = (count) => (input) =>
    Array.from({ length: count }).reduce((y) => y.matmul(input).log1p().softmax(1), input);
  const stream = op.stream();
  const runQueued = async (plan) => {
    const start = performance.now();
    const result = plan.run({ stream });
    await stream.synchronize();
    result.dispose();
    return performance.now() - start;
  };

  const layer = op.plan(layers(1), [x]);
  let layerMillis = Infinity;
  for (let i = 0; i < 5; i++) layerMillis = Math.min(layerMillis, await runQueued(layer));

  const plan = op.plan(layers(Math.ceil(PLAN_MILLIS / layerMillis)), [x]);
  let millis;
  const lateness = await worstLateness(async () => (millis = await runQueued(plan)));
  return { millis, lateness };
}
