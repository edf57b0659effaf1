import { type Platform, type Region, type Runtime, type Step, Tensor } from 'oplane';
import { formatError } from '../shared/format.ts';
import { loadRuntime, serve } from '../shared/serve.ts';
import type { Scope } from './expression.ts';
import { printProgram, type Program, programOf } from './program.ts';
import type { Catalogue, Setup } from './setup.ts';

export interface Planned {
  steps: Step[];
  regions: Region[];
  workspaceSize: number;
  milliseconds: number;
}

export interface Ran {
  /** Each with its mean time. */
  steps: (Step & { time: number })[];
  runs: number;
  values: string;
}

/** As far as a setup got. */
export interface Outcome {
  /** The operators that it calls, with their engines on its platform. */
  catalogue: Catalogue;
  code?: string;
  planned?: Planned;
  ran?: Ran;
  problem?: string;
}

// Browsers round the clock, so a step's time is a mean over as many runs as fit in these.
const MOST_RUNS = 200;
const MOST_MILLISECONDS = 40;

let runtime: Runtime | undefined;

async function runtimeFor(platform: Platform): Promise<Runtime> {
  if (runtime?.platform === platform) return runtime;
  runtime?.dispose();
  runtime = undefined;
  return (runtime = await loadRuntime({ platform, maxMemory: 2 ** 30 }));
}

const catalogueOf = (op: Runtime): Catalogue =>
  new Map(op.operators.map((operator) => [operator.name, operator]));

function print(result: unknown): string {
  if (result instanceof Tensor || typeof result !== 'object') return String(result);
  const fields = Object.entries(result!);
  const shown = fields.slice(0, 4).map(([name, value]) => `${name}: ${value}`);
  if (fields.length > shown.length) shown.push(`and ${fields.length - shown.length} more`);
  return shown.join('\n');
}

function measure(op: Runtime, run: () => unknown): Ran {
  const values = op.scope(() => print(run()));
  const profiles: Ran['steps'][] = [];
  const deadline = performance.now() + MOST_MILLISECONDS;
  do op.scope(() => void profiles.push(op.profile(run).steps));
  while (profiles.length < MOST_RUNS && performance.now() < deadline);

  const runs = profiles.length;
  const meanTime = (i: number) => profiles.reduce((sum, steps) => sum + steps[i].time, 0) / runs;
  return { steps: profiles[0].map((step, i) => ({ ...step, time: meanTime(i) })), runs, values };
}

/** Fills in `outcome` phase by phase, so that a failure leaves what came before it. */
function execute(op: Runtime, { inputs, body, plannable }: Program, outcome: Outcome): void {
  const tensors = [...inputs.values()].map((input) =>
    op.scope(() => input.evaluate({ op }) as Tensor),
  );
  const compute = (...args: Tensor[]) => {
    const scope: Scope = Object.fromEntries([...inputs.keys()].map((name, i) => [name, args[i]]));
    return body.evaluate({ ...scope, op }) as Tensor;
  };
  if (!plannable) {
    outcome.ran = measure(op, () => compute(...tensors));
    return;
  }

  // The first time also compiles the planner.
  op.plan(compute, tensors).dispose();
  const start = performance.now();
  const plan = op.plan(compute, tensors);
  const milliseconds = performance.now() - start;
  const { steps, regions, workspaceSize } = plan;
  outcome.planned = { steps, regions, workspaceSize, milliseconds };

  const workspace = op.workspace(workspaceSize);
  outcome.ran = measure(op, () => plan.run({ workspace }));
}

async function run(setup: Setup): Promise<Outcome> {
  const op = await runtimeFor(setup.platform);
  const all = catalogueOf(op);
  const outcome: Outcome = {
    catalogue: new Map(setup.calls.map(({ name }) => [name, all.get(name)!])),
  };
  try {
    const program = programOf(setup, all);
    outcome.code = printProgram(program, setup);
    op.scope(() => execute(op, program, outcome));
  } catch (error) {
    outcome.problem = formatError(error);
  }
  return outcome;
}

const api = { run, catalogue: async () => catalogueOf(await runtimeFor('simd128')) };
export type PhasesApi = typeof api;
serve(api);
