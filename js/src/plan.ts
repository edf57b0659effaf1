import type { Callback } from './bridge/callbacks.ts';
import type { Context } from './bridge/context.ts';
import { Handle, HandleKind, type State } from './bridge/handle.ts';
import { Tag } from './bridge/request.ts';
import type { Step } from './bridge/step.ts';
import { callSync, checkOptions, refuseValue, tagOf } from './checks.ts';
import { OplaneError } from './errors.ts';
import { tensorOf, tensorsOf, unloggedTensorsOf } from './results.ts';
import { Stream } from './stream.ts';
import { matchOut, putTogether, type Structure, takeApart } from './structure.ts';
import type { Releasable, Tensor } from './tensor.ts';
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

/** What a run gives where the function returned `Result`: several tensors are disposable together. */
export type RunResult<Result> = Result extends Tensor | void ? Result : Result & Releasable;

/** `Result` as a caller can write it, without the means to dispose of it. */
export type Outs<Result> = Result extends Tensor | void
  ? Result
  : Result extends infer Plain & Releasable
    ? { [Key in keyof Plain]: Outs<Plain[Key]> }
    : { [Key in keyof Result]: Outs<Result[Key]> };

/** The memory of one run. */
export interface RunOptions<Result> {
  /** In place of the planned inputs, with their shapes, strides and dtypes. */
  inputs?: readonly Tensor[];
  /** Where to write the results, in the structure that the function returned. */
  out?: Result | Outs<Result>;
  /** At least `workspaceSize` bytes. Without it the runtime lends one. */
  workspace?: Workspace;
  /** Queues the run and returns at once. Until it is over, its tensors are `BUSY`. */
  stream?: Stream;
  /** Cancels the run if it has not started, which makes it `ABORTED`. */
  signal?: AbortSignal;
}

/** What the wrapper noted while a plan's function ran. */
interface Recorded {
  inputs: readonly State[];
  /** The tensors of arenas that it captured. */
  owned: readonly State[];
  /** Undefined if the function returned nothing. */
  structure: Structure | undefined;
  /** Of its calls to the operators of `op.define`, if it has any. */
  callbacks: readonly Callback[] | undefined;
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
  private readonly recorded: Recorded;

  /** @internal */
  constructor(context: Context, id: number, recorded: Recorded) {
    super(context, HandleKind.Plan, id);
    this.workspaceSize = context.native.workspaceSize(id);
    this.recorded = recorded;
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
  run(options: RunOptions<Result> = NO_OPTIONS): RunResult<Result> {
    const { context } = this;
    if (options !== NO_OPTIONS) checkOptions(RUN, options, RUN_OPTIONS);
    const { inputs, out, workspace, stream, signal } = options;
    this.idFor(context, RUN, 'plan');
    context.refuseWhilePlanning(RUN);
    if (signal !== undefined) checkSignal(signal);

    const request = context.request.begin(RUN);
    const { serial } = request;
    if (inputs === undefined) this.inherit(this.recorded.inputs);
    else this.writeInputs(inputs);
    const outs = out === undefined ? undefined : this.writeOuts(out);
    const length = request.end(serial, RUN);
    // Only now, when no getter is left to dispose of them.
    const id = this.idFor(context, RUN, 'plan');
    const workspaceId = workspace === undefined ? 0 : this.workspaceId(workspace);
    if (stream === undefined) return this.runRequest(RUN, length, workspaceId, outs);

    checkStream(context, stream);
    this.inherit(this.recorded.owned);
    const status = context.native.enqueue(id, workspaceId, length);
    return this.enqueued(status, stream, outs, signal) as RunResult<Result>;
  }

  /** @internal Runs on the inputs and outs that the request holds. */
  runRequest(caller: string, length: number, workspace = 0, outs?: Tensor[]): RunResult<Result> {
    const { context } = this;
    const { structure, callbacks, owned } = this.recorded;
    this.inherit(owned);
    const status =
      callbacks === undefined
        ? context.native.run(this.id, workspace, length)
        : this.runCallingBack(callbacks, workspace, length);
    let result: unknown;
    if (structure === 0) result = tensorOf(context, status, caller, outs?.[0]);
    else if (structure === undefined) context.checkDone(status, caller);
    else result = putTogether(structure, tensorsOf(context, status, caller, outs));
    return result as RunResult<Result>;
  }

  /** @internal */
  private inherit(sources: readonly State[]): void {
    for (let i = 0; i < sources.length; i++) this.context.request.inherit(sources[i]);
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
  private enqueued(status: number, stream: Stream, outs?: Tensor[], signal?: AbortSignal): unknown {
    const { context } = this;
    const { structure, callbacks } = this.recorded;
    const results = unloggedTensorsOf(context, status, RUN, outs);
    context.backlog.add(
      stream.progress,
      results.filter((tensor, i) => tensor !== outs?.[i]),
      callbacks,
      signal,
    );
    return structure === undefined ? undefined : putTogether(structure, results);
  }

  /** @internal */
  private workspaceId(workspace: unknown): number {
    if (workspace instanceof Workspace) return workspace.idFor(this.context, RUN, 'workspace');
    refuseValue(RUN, 'workspace', workspace, 'one made by op.workspace');
  }

  /** @internal */
  private writeInputs(inputs: unknown): void {
    const { length } = this.recorded.inputs;
    if (!Array.isArray(inputs) || inputs.length !== length) {
      refuseValue(RUN, 'inputs', inputs, `an array of length ${length}`);
    }
    const { request } = this.context;
    for (let i = 0; i < length; i++) request.tensor(Tag.Tensor, 'inputs', inputs[i]);
  }

  /** @internal */
  private writeOuts(out: unknown): Tensor[] {
    const { structure } = this.recorded;
    if (structure === undefined) refuseValue(RUN, 'out', out, 'none: there are no results');
    if (structure === 0) {
      // Growing an empty array would take a tenth of a small run.
      this.context.request.tensor(Tag.Out, 'out', out);
      return [out as Tensor];
    }
    const outs: Tensor[] = [];
    matchOut(structure, out, outs);
    for (const tensor of outs) this.context.request.tensor(Tag.Out, 'out', tensor);
    return outs;
  }

  /** @internal */
  private describe(caller: string): Description {
    const { context } = this;
    return context.json(context.native.describePlan(this.idFor(context, caller, 'plan')), caller);
  }
}

/** @internal Writes a request of tensors alone, and returns its length. It adds them to `states`. */
export function writeTensors(
  context: Context,
  caller: string,
  name: string,
  tensors: readonly unknown[],
  states?: State[],
): number {
  const request = context.request.begin(caller);
  const { serial } = request;
  for (let i = 0; i < tensors.length; i++) {
    const tensor = tensors[i];
    request.tensor(Tag.Tensor, name, tensor);
    states?.push((tensor as Tensor).state);
  }
  return request.end(serial, caller);
}

/** @internal A plan that does not keep its inputs must be given some for every run. */
export function plan<Result>(
  context: Context,
  fn: (...inputs: Tensor[]) => Result,
  inputs: readonly Tensor[] = [],
  keepsInputs = true,
): Plan<Result> {
  const { native, request, tracer } = context;
  context.refuseWhilePlanning('plan');
  if (!Array.isArray(inputs)) refuseValue('plan', 'inputs', inputs, 'an array of tensors');

  const record = () => {
    try {
      const given: State[] = [];
      const begun = native.beginPlan(writeTensors(context, 'plan', 'inputs', inputs, given));
      // A run's results follow the arenas of its own inputs, not of these.
      request.group = undefined;
      const owned = (request.owned = new Set<State>());
      const placeholders = tensorsOf(context, begun, 'plan');
      context.planning = true;
      const result = callSync('plan', fn, ...placeholders);

      const results: Tensor[] = [];
      const structure = result === undefined ? undefined : takeApart(result, results);
      const length = writeTensors(context, 'plan', 'result', results);
      const id = context.check(native.finishPlan(length, Number(keepsInputs)), 'plan');
      return new Plan<Result>(context, id, {
        inputs: given,
        owned: [...owned],
        structure,
        callbacks: context.recorded,
      });
    } finally {
      context.planning = false;
      context.recorded = request.owned = undefined;
      native.endPlan();
    }
  };
  const made = context.lifetimes.scope(record, true);
  if (tracer.enabled) tracer.deliver([made]);
  return made;
}
