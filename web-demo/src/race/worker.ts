import { type Runtime, type RuntimeOptions, type Tensor } from 'oplane';
import { loadRuntime, serve } from '../shared/serve.ts';
import { type Contender, CONTENDERS } from './results.ts';
import { type Data, type Workload, WORKLOADS } from './workloads.ts';

type Inputs = Data<Float32Array, Int32Array>;

const OPTIONS: Record<Exclude<Contender, 'loop'>, RuntimeOptions> = {
  threads: { threads: 'auto' },
  relaxed: { platform: 'relaxed128' },
  aicore: {},
  aicpu: { platform: 'scalar' },
};
const BATCHES = 5;
// Long enough for a clock that is rounded to a millisecond.
const BATCH_MILLISECONDS = 12;
const WARM_UP_MILLISECONDS = 150;
const TOLERANCE = 1e-5;

const runtimes = new Map<Contender, Runtime>();
const warmed = new Set<Contender>();
let latest: Inputs | undefined;

/** A worker serves one race, so only the size changes. */
function inputsOf({ adapt }: Workload, size: number): Inputs {
  const random = <T extends Float32Array | Int32Array>(array: T, scale: number) => {
    for (let i = 0; i < array.length; i++) array[i] = Math.random() * scale;
    return array;
  };
  const floats = () => random(new Float32Array(size), 1);
  const integers = () => random(new Int32Array(size), 2 ** 32);
  if (latest?.x.length !== size) {
    latest = { x: floats(), y: floats(), a: integers(), b: integers() };
    adapt?.(latest);
  }
  return latest;
}

/** Milliseconds per call, over at least `duration`. Reads the clock rarely, since that takes time. */
function timeBatch(run: () => void, duration: number): number {
  const start = performance.now();
  for (let calls = 0, group = 1; ; group = Math.ceil(calls / 2)) {
    for (let i = 0; i < group; i++) run();
    calls += group;
    const elapsed = performance.now() - start;
    if (elapsed >= duration) return elapsed / calls;
  }
}

function bestTime(contender: Contender, run: () => void): number {
  // Browsers optimise both JavaScript and WebAssembly only once it has run for a while.
  if (!warmed.has(contender)) timeBatch(run, WARM_UP_MILLISECONDS);
  warmed.add(contender);
  return Math.min(...Array.from({ length: BATCHES }, () => timeBatch(run, BATCH_MILLISECONDS)));
}

function agree(actual: ArrayLike<number>, expected: Float32Array | Int32Array): boolean {
  const tolerance = expected instanceof Int32Array ? 0 : TOLERANCE;
  for (let i = 0; i < expected.length; i++) {
    if (!(Math.abs(actual[i] - expected[i]) <= tolerance * Math.abs(expected[i]))) return false;
  }
  return actual.length === expected.length;
}

/** A function that runs the planned workload without allocating, and one that gives its values. */
function prepare(op: Runtime, { compute }: Workload, inputs: Inputs) {
  const tensors = [inputs.x, inputs.y, inputs.a, inputs.b].map((array) => op.tensor(array));
  const plan = op.plan((x, y, a, b) => compute({ x, y, a, b }), tensors);
  const first = plan.run();
  // A result whose length depends on the data needs room for the most that it could hold.
  const out: Tensor =
    first.ndim === 1 ? op.empty([inputs.x.length], { dtype: first.dtype }) : first;
  const options = { out, workspace: op.workspace(plan.workspaceSize) };
  const run = () => {
    const result = plan.run(options);
    if (result !== out) result.dispose();
  };
  return { run, values: () => plan.run(options).data as Float32Array | Int32Array };
}

/** Milliseconds per call, or nothing if this browser lacks the contender's platform. */
async function measure(name: string, contender: Contender, size: number) {
  const workload = WORKLOADS[name];
  const inputs = inputsOf(workload, size);
  const buffers = { floats: new Float32Array(size), integers: new Int32Array(size) };
  const loop = () => workload.loop(inputs, buffers);
  if (contender === 'loop') return bestTime(contender, loop);

  if (!runtimes.has(contender)) runtimes.set(contender, await loadRuntime(OPTIONS[contender]));
  const op = runtimes.get(contender)!;
  if (op.platform !== (OPTIONS[contender].platform ?? op.platform)) return undefined;
  return op.scope(() => {
    const { run, values } = prepare(op, workload, inputs);
    const time = bestTime(contender, run);
    // Afterwards, since a plan that has run often may run other code.
    if (!agree(values(), loop())) throw new Error(`${CONTENDERS[contender]} and the loop disagree`);
    return time;
  });
}

const api = { measure };
export type RaceApi = typeof api;
serve(api);
