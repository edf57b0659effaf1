// Takes a program through both phases.
import {
  type Arena,
  type DType,
  type OperatorInfo,
  type Region,
  type Runtime,
  type Step,
  Tensor,
} from 'oplane';
import { type Card, cardsOf, countMentions, type Marker } from './cards.ts';
import type { Scope } from './expression.ts';
import { explain, type Problem, Refusal, refuseShape } from './problem.ts';
import { isPlannable, type Program, type Statement } from './program.ts';
import { printTypes, printValues } from './results.ts';
import { timeSteps } from './stopwatch.ts';

const MOST_REGIONS = 200;
// The first plan also compiles the planner, which matters only to a time shorter than this.
const QUICK_MILLISECONDS = 100;

export interface Called {
  /** With its engines on the setup's platform. */
  operator: OperatorInfo;
  /** The dtype by which it is routed. */
  dtype?: DType;
  /** The dtype and shape of each result. */
  gives?: string[];
}

export interface Planned {
  cards: Card[];
  stepCount: number;
  /** The largest ones, if there are very many. */
  regions: Region[];
  workspaceSize: number;
  milliseconds: number;
}

/** As far as a setup got. */
export interface Outcome {
  calls: Called[];
  code?: string;
  planned?: Planned;
  values?: string;
  problem?: Problem;
}

function timed<T>(action: () => T): [T, number] {
  const start = performance.now();
  return [action(), performance.now() - start];
}

function makeInputs(op: Runtime, arena: Arena, { inputs }: Program): Tensor[] {
  return [...inputs.values()].map(({ expression, shapeField }) => {
    try {
      return arena.own(op.scope(() => expression.evaluate({ op }) as Tensor));
    } catch (error) {
      refuseShape(shapeField, error);
    }
  });
}

/** Runs the calls in turn, and returns every variable. */
function evaluate(op: Runtime, { inputs, statements }: Program, args: Tensor[]): Scope {
  const scope: Scope = Object.fromEntries([...inputs.keys()].map((name, i) => [name, args[i]]));
  scope.op = op;
  statements.forEach(({ name, expression, fields }, i) => {
    try {
      scope[name] = expression.evaluate(scope);
    } catch (error) {
      throw new Refusal(explain(error, i, fields));
    }
  });
  return scope;
}

/** What decides the dtype of a call: its tensors' dtypes and its numbers' kinds, or its result. */
function kindsOf({ name, operands }: Statement, scope: Scope): (DType | number)[] {
  const values = operands.map((operand) => operand.evaluate(scope));
  if (!values.some((value) => value instanceof Tensor)) values.push(scope[name]);
  return values.map((value) => {
    if (value instanceof Tensor) return value.dtype;
    return Number.isInteger(Number(value)) ? 1 : 0.5;
  });
}

/** Phase 1, which notes in `calls` what each took and gave. Returns the plan and its time. */
function planOf(op: Runtime, arena: Arena, program: Program, tensors: Tensor[], calls: Called[]) {
  const { statements } = program;
  const planWith = (note?: (scope: Scope) => void) =>
    op.plan((...args: Tensor[]) => {
      const scope = evaluate(op, program, args);
      note?.(scope);
      return scope[statements.at(-1)!.name] as Tensor;
    }, tensors);

  let kinds: (DType | number)[][] = [];
  const [plan, first] = timed(() =>
    planWith((scope) => {
      kinds = statements.map((statement) => kindsOf(statement, scope));
      statements.forEach(({ name }, i) => (calls[i].gives = printTypes(scope[name])));
    }),
  );
  arena.own(plan);
  kinds.forEach((operands, i) => (calls[i].dtype = op.resultType(...operands)));
  const milliseconds = first < QUICK_MILLISECONDS ? op.scope(() => timed(planWith)[1]) : first;
  return { plan, milliseconds };
}

/** `steps` are those of the whole program. */
function markersOf(op: Runtime, program: Program, tensors: Tensor[], steps: Step[]): Marker[] {
  return program.statements.map(({ operator: { name }, previous }, i) => {
    if (!previous || countMentions(steps, name) === 0) return { name, earlierMentions: 0 };
    const earlier = { ...program, statements: program.statements.slice(0, i) };
    const compute = (...args: Tensor[]) => previous.evaluate(evaluate(op, earlier, args)) as Tensor;
    const earlierMentions = op.scope(() => countMentions(op.plan(compute, tensors).steps, name));
    return { name, earlierMentions };
  });
}

/** Returns phase 2, whose memory is `arena`'s. */
function prepare(op: Runtime, arena: Arena, program: Program, outcome: Outcome): () => unknown {
  const last = program.statements.at(-1)!;
  const tensors = makeInputs(op, arena, program);
  if (!isPlannable(last)) return () => evaluate(op, program, tensors)[last.name];

  const { plan, milliseconds } = planOf(op, arena, program, tensors, outcome.calls);
  const { steps, regions, workspaceSize } = plan;
  outcome.planned = {
    cards: cardsOf(markersOf(op, program, tensors, steps), steps),
    stepCount: steps.length,
    regions: regions.toSorted((a, b) => b.bytes - a.bytes).slice(0, MOST_REGIONS),
    workspaceSize,
    milliseconds,
  };
  const workspace = arena.own(op.workspace(workspaceSize));
  return () => plan.run({ workspace });
}

/**
 * Fills in `outcome` phase by phase, so that a failure leaves what came before it. Returns the
 * timing, which is yet to be done and needs what `arena` holds.
 */
export function execute(op: Runtime, arena: Arena, program: Program, outcome: Outcome) {
  const run = prepare(op, arena, program, outcome);
  try {
    const spent = op.scope(() => {
      const [result, milliseconds] = timed(run);
      outcome.values = printValues(result);
      outcome.calls.at(-1)!.gives = printTypes(result);
      return milliseconds;
    });
    return timeSteps(op, run, spent);
  } catch (error) {
    // In phase 2, only the message says which operator failed.
    const { message } = error as Error;
    const { statements } = program;
    const isNamed = ({ operator }: Statement) => message.includes(` ${operator.name}:`);
    const i = statements.length === 1 ? 0 : statements.findIndex(isNamed);
    throw new Refusal(i < 0 ? explain(error) : explain(error, i, statements[i].fields));
  }
}
