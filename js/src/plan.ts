import type { Callback } from './bridge/callbacks.ts';
import type { Context } from './bridge/context.ts';
import { Handle, HandleKind } from './bridge/handle.ts';
import { Tag } from './bridge/request.ts';
import type { Step } from './bridge/step.ts';
import { callSync, checkOptions, refuseValue, tagOf } from './checks.ts';
import { OplaneError } from './errors.ts';
import { tensorOf, tensorsOf, unloggedTensorsOf } from './results.ts';
import { Stream } from './stream.ts';
import { matchOut, putTogether, type Structure, takeApart } from './structure.ts';
import type { Tensor } from './tensor.ts';
import { Workspace } from './workspace.ts';

/** A part of the workspace, which the steps from `firstStep` to `lastStep` use. */
export interface Region {
  offset: number;
  bytes: number;
  firstStep: number;
  lastStep: number;
  /** Whether it is one step's own, rather than a tensor that steps hand to each other. */
  scratch: boolean;
}

/** What a plan's function may return, besides nothing. */
export type Tensors = Tensor | readonly Tensors[] | { readonly [field: string]: Tensors };

/** The memory of one run. */
export interface RunOptions<Result> {
  /** In place of the planned inputs, with their shapes, strides and dtypes. */
  inputs?: readonly Tensor[];
  /** Where to write the results, in the structure that the function returned. */
  out?: Result;
  /** At least `workspaceSize` bytes. Without it the runtime lends one. */
  workspace?: Workspace;
  /** Queues the run and returns at once. Until it is over, its tensors are `BUSY`. */
  stream?: Stream;
  /** Cancels the run if it has not started, which makes it `ABORTED`. */
  signal?: AbortSignal;
}

interface Description {
  steps: Step[];
  regions: Region[];
  explanation: string;
}

const RUN = 'plan.run';
const RUN_OPTIONS = ['inputs', 'out', 'workspace', 'stream', 'signal'];
const NO_OPTIONS = {};

function checkSignal(signal: AbortSignal): void {
  if (tagOf(signal) !== 'AbortSignal') refuseValue(RUN, 'signal', signal, 'an AbortSignal');
  if (!signal.aborted) return;
  throw new OplaneError('ABORTED', `${RUN}: 'signal' was aborted`, { cause: signal.reason });
}

function checkStream(context: Context, stream: unknown): void {
  if (stream instanceof Stream && stream.context === context) return;
  refuseValue(RUN, 'stream', stream, "one made by this runtime's op.stream");
}

/** The outcome of phase 1. It keeps its inputs, and the tensors that it captured, alive. */
export class Plan<Result = unknown> extends Handle {
  /** @internal See Tensor. */
  static override get name(): string {
    return 'Plan';
  }

  /** The bytes that phase 2 needs. */
  readonly workspaceSize: number;
  /** @internal */
  declare readonly context: Context;
  /** @internal */
  private readonly inputCount: number;
  /** @internal Undefined if the function returned nothing. */
  private readonly structure: Structure | undefined;
  /** @internal Of its calls to the operators of `op.define`, if it has any. */
  private readonly callbacks: readonly Callback[] | undefined;

  /** @internal */
  constructor(
    context: Context,
    id: number,
    inputCount: number,
    structure?: Structure,
    callbacks?: readonly Callback[],
  ) {
    super(context, HandleKind.Plan, id);
    this.workspaceSize = context.native.workspaceSize(id);
    this.inputCount = inputCount;
    this.structure = structure;
    this.callbacks = callbacks;
  }

  /** What a run does, in order. */
  get steps(): Step[] {
    return this.describe('plan.steps').steps;
  }

  /** The layout of the workspace. */
  get regions(): Region[] {
    return this.describe('plan.regions').regions;
  }

  /** The steps and the layout of the workspace, as text. */
  explain(): string {
    return this.describe('plan.explain').explanation;
  }

  /** Phase 2. Returns what the function returned, as new tensors or in `out`. */
  run(options: RunOptions<Result> = NO_OPTIONS): Result {
    const { context, structure } = this;
    if (options !== NO_OPTIONS) checkOptions(RUN, options, RUN_OPTIONS);
    const { inputs, out, workspace, stream, signal } = options;
    this.idFor(context, RUN, 'plan');
    context.refuseWhilePlanning(RUN);
    if (signal !== undefined) checkSignal(signal);

    const request = context.request.begin(RUN);
    const { serial } = request;
    if (inputs !== undefined) this.writeInputs(inputs);
    const outs = out === undefined ? undefined : this.writeOuts(out);
    const length = request.end(serial, RUN);
    // Only now, when no getter is left to dispose of them.
    const id = this.idFor(context, RUN, 'plan');
    const workspaceId = workspace === undefined ? 0 : this.workspaceId(workspace);

    if (stream !== undefined) {
      checkStream(context, stream);
      return this.enqueued(context.native.enqueue(id, workspaceId, length), stream, outs, signal);
    }
    const status =
      this.callbacks === undefined
        ? context.native.run(id, workspaceId, length)
        : this.runCallingBack(this.callbacks, workspaceId, length);
    if (structure === 0) return tensorOf(context, status, RUN, outs?.[0]) as Result;
    if (structure === undefined) return context.checkDone(status, RUN) as Result;
    return putTogether(structure, tensorsOf(context, status, RUN, outs)) as Result;
  }

  /** @internal Apart from `run`, where a closure would cost every call an allocation. */
  private runCallingBack(
    callbacks: readonly Callback[],
    workspace: number,
    length: number,
  ): number {
    const { context } = this;
    return context.callingBack(callbacks, () => context.native.run(this.id, workspace, length));
  }

  /** @internal The results of a run that was just queued. */
  private enqueued(status: number, stream: Stream, outs?: Tensor[], signal?: AbortSignal): Result {
    const { context, structure } = this;
    const results = unloggedTensorsOf(context, status, RUN, outs);
    context.backlog.add(
      stream.progress,
      results.filter((tensor, i) => tensor !== outs?.[i]),
      this.callbacks,
      signal,
    );
    return (structure === undefined ? undefined : putTogether(structure, results)) as Result;
  }

  /** @internal */
  private workspaceId(workspace: unknown): number {
    if (workspace instanceof Workspace) return workspace.idFor(this.context, RUN, 'workspace');
    refuseValue(RUN, 'workspace', workspace, 'one made by op.workspace');
  }

  /** @internal */
  private writeInputs(inputs: unknown): void {
    if (!Array.isArray(inputs) || inputs.length !== this.inputCount) {
      refuseValue(RUN, 'inputs', inputs, `an array of length ${this.inputCount}`);
    }
    const { request } = this.context;
    for (let i = 0; i < this.inputCount; i++) request.tensor(Tag.Tensor, 'inputs', inputs[i]);
  }

  /** @internal */
  private writeOuts(out: unknown): Tensor[] {
    if (this.structure === undefined) refuseValue(RUN, 'out', out, 'none: there are no results');
    if (this.structure === 0) {
      // Growing an empty array would take a tenth of a small run.
      this.context.request.tensor(Tag.Out, 'out', out);
      return [out as Tensor];
    }
    const outs: Tensor[] = [];
    matchOut(this.structure, out, outs);
    for (const tensor of outs) this.context.request.tensor(Tag.Out, 'out', tensor);
    return outs;
  }

  /** @internal */
  private describe(caller: string): Description {
    const { context } = this;
    return context.json(context.native.describePlan(this.idFor(context, caller, 'plan')), caller);
  }
}

/** Writes a request of tensors alone, and returns its length. */
function writeTensors(context: Context, name: string, tensors: readonly unknown[]): number {
  const request = context.request.begin('plan');
  const { serial } = request;
  for (const tensor of tensors) request.tensor(Tag.Tensor, name, tensor);
  return request.end(serial, 'plan');
}

/** @internal */
export function plan<Result>(
  context: Context,
  fn: (...inputs: Tensor[]) => Result,
  inputs: readonly Tensor[] = [],
): Plan<Result> {
  const { native, tracer } = context;
  context.refuseWhilePlanning('plan');
  if (!Array.isArray(inputs)) refuseValue('plan', 'inputs', inputs, 'an array of tensors');

  const made = context.lifetimes.scope(() => {
    try {
      const begun = native.beginPlan(writeTensors(context, 'inputs', inputs));
      const placeholders = tensorsOf(context, begun, 'plan');
      context.planning = true;
      const result = callSync('plan', fn, ...placeholders);

      const results: Tensor[] = [];
      const structure = result === undefined ? undefined : takeApart(result, results);
      const id = context.check(native.finishPlan(writeTensors(context, 'result', results)), 'plan');
      return new Plan<Result>(context, id, placeholders.length, structure, context.recorded);
    } finally {
      context.planning = false;
      context.recorded = undefined;
      native.endPlan();
    }
  });
  if (tracer.enabled) tracer.deliver([made]);
  return made;
}
