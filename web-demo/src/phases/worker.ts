import type { Arena, Platform, Runtime } from 'oplane';
import { quote } from '../shared/format.ts';
import { loadRuntime, serve } from '../shared/serve.ts';
import { printProgram } from './code.ts';
import { execute, type Outcome } from './execute.ts';
import { explain, MOST_MEMORY, Refusal } from './problem.ts';
import { programOf } from './program.ts';
import { type Catalogue, PLATFORMS, type Setup } from './setup.ts';
import type { Timings } from './stopwatch.ts';

let runtime: Runtime | undefined;
/** Of the latest setup. */
let arena: Arena | undefined;
let timing: Generator<void, Timings> | undefined;

async function runtimeFor(name: string): Promise<Runtime> {
  if (runtime?.platform === name) return runtime;
  const platform = name as Platform;
  const choose = (why: string) => new Refusal({ message: `${why} Choose another from the list.` });
  if (!PLATFORMS.includes(platform)) throw choose(`There is no platform ${quote(name)}.`);
  runtime?.dispose();
  runtime = undefined;
  runtime = await loadRuntime({ platform, maxMemory: MOST_MEMORY });
  if (runtime.platform !== platform) throw choose(`This browser lacks the platform ${name}.`);
  return runtime;
}

const catalogueOf = (op: Runtime): Catalogue =>
  new Map(op.operators.map((operator) => [operator.name, operator]));

async function run({ platform, calls }: Setup): Promise<Outcome> {
  arena?.dispose();
  arena = undefined;
  const outcome: Outcome = { calls: [] };
  try {
    const op = await runtimeFor(platform);
    const program = programOf(calls, catalogueOf(op));
    outcome.calls = program.statements.map(({ operator }) => ({ operator }));
    outcome.code = printProgram(program, platform);
    timing = execute(op, (arena = op.arena()), program, outcome);
  } catch (error) {
    outcome.problem = explain(error);
  }
  return outcome;
}

/** Goes on timing the last run. Gives nothing until that is done. */
const time = () => timing!.next().value ?? undefined;

const api = { run, time, catalogue: async () => catalogueOf(await runtimeFor(PLATFORMS[0])) };
export type PhasesApi = typeof api;
serve(api);
