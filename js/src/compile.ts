// op.compile: a function that keeps a plan for each kind of call that it has had.
import type { Context } from './bridge/context.ts';
import { allowUsing } from './bridge/handle.ts';
import {
  callSync,
  checkInteger,
  checkLength,
  checkOptions,
  refuse,
  refuseValue,
} from './checks.ts';
import { OplaneError } from './errors.ts';
import { type Plan, plan, type RunResult, writeTensors } from './plan.ts';
import { putTogether, takeApart } from './structure.ts';
import { Tensor } from './tensor.ts';
import { FloatScalar } from './values/scalars.ts';
import { isPlain } from './values/snapshot.ts';

/** The settings of `op.compile`. */
export interface CompileOptions {
  /** How many plans it keeps, 32 by default. The one that was used longest ago goes first. */
  maxPlans?: number;
}

/** A function that plans once for each layout of its tensors and each set of its other values. */
export interface Compiled<Args extends unknown[], Result> {
  (...args: Args): RunResult<Result>;
  /** Releases its plans. A later call is `DISPOSED`. */
  dispose(): void;
  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void;
}

interface Entry {
  layouts: number;
  words: unknown[];
  plan: Plan;
  lastCall: number;
}

const COMPILE = 'compile';
const DEEPEST = 32;

/**
 * Appends the tensors in `value` to `tensors`, and all else about it to `words`. There, a class
 * announces what follows: nothing for a tensor, a number, or a count and that many items or fields.
 */
function spell(value: unknown, words: unknown[], tensors: Tensor[], depth: number): void {
  if (value instanceof Tensor) {
    words.push(Tensor);
    tensors.push(value);
  } else if (Object(value) !== value) {
    words.push(value);
  } else if (value instanceof FloatScalar) {
    words.push(FloatScalar, value.value);
  } else if (depth === DEEPEST) {
    refuse(COMPILE, 'an argument is cyclic or too deep');
  } else if (Array.isArray(value)) {
    checkLength(COMPILE, 'arguments', words.push(Array, value.length) + value.length);
    for (const item of value) spell(item, words, tensors, depth + 1);
  } else if (isPlain(value as object)) {
    const fields = Object.entries(value as object);
    words.push(Object);
    spell(fields, words, tensors, depth + 1);
  } else {
    refuseValue(
      COMPILE,
      'arguments',
      value,
      'tensors and plain values, or arrays and objects of them',
    );
  }
}

/** The arguments that `words` spell, with `tensors` in their places. */
function argumentsOf(words: unknown[], tensors: Tensor[]): unknown[] {
  let [next, nextTensor] = [0, 0];
  const read = (): unknown => {
    const word = words[next++];
    if (word === Tensor) return tensors[nextTensor++];
    if (word === FloatScalar) return new FloatScalar(read() as number);
    if (word === Array) return Array.from({ length: read() as number }, read);
    return word === Object ? Object.fromEntries(read() as [string, unknown][]) : word;
  };
  const args = [];
  while (next < words.length) args.push(read());
  return args;
}

function find(entries: Entry[], layouts: number, words: unknown[]): Entry | undefined {
  for (const entry of entries) {
    if (entry.layouts !== layouts || entry.words.length !== words.length) continue;
    let same = 0;
    while (same < words.length && Object.is(entry.words[same], words[same])) same++;
    if (same === words.length) return entry;
  }
}

/** Calls `fn` as part of a plan, and gives its result the form that a run's has. */
function inline(fn: (...args: unknown[]) => unknown, args: unknown[]): unknown {
  const result = callSync(COMPILE, fn, ...args);
  const tensors: Tensor[] = [];
  return result === undefined ? result : putTogether(takeApart(result, tensors), tensors);
}

/** @internal */
export function compile(
  context: Context,
  fn: (...args: unknown[]) => unknown,
  options: CompileOptions = {},
): Compiled<unknown[], unknown> {
  context.refuseReentry?.();
  if (typeof fn !== 'function') refuseValue(COMPILE, 'fn', fn, 'a function');
  checkOptions(COMPILE, options, ['maxPlans']);
  const { maxPlans = 32 } = options;
  checkInteger(COMPILE, 'maxPlans', maxPlans, 1);
  /** Undefined once disposed. */
  let entries: Entry[] | undefined = [];
  let calls = 0;

  function add(known: Entry[], layouts: number, words: unknown[], tensors: Tensor[]): Entry {
    const made = plan(context, (...inputs) => fn(...argumentsOf(words, inputs)), tensors, false);
    made.state.unscoped = true;
    if (known.length >= maxPlans) {
      known.sort((a, b) => b.lastCall - a.lastCall);
      known.pop()?.plan.dispose();
    }
    const entry = { layouts, words, plan: made, lastCall: calls };
    known.push(entry);
    return entry;
  }

  function compiled(...args: unknown[]): unknown {
    if (!entries) throw new OplaneError('DISPOSED', `${COMPILE}: the function was disposed`);
    if (context.planning) return inline(fn, args);
    const words: unknown[] = [];
    const tensors: Tensor[] = [];
    for (let i = 0; i < args.length; i++) spell(args[i], words, tensors, 0);

    const length = writeTensors(context, COMPILE, 'arguments', tensors);
    const layouts = context.native.hashLayouts(length);
    let entry = find(entries, layouts, words);
    if (entry === undefined) {
      entry = add(entries, layouts, words, tensors);
      // Planning has used the request.
      writeTensors(context, COMPILE, 'arguments', tensors);
    }
    entry.lastCall = ++calls;
    return entry.plan.runRequest(COMPILE, length);
  }

  compiled.dispose = () => {
    for (const entry of entries ?? []) entry.plan.dispose();
    entries = undefined;
  };
  allowUsing(compiled);
  return compiled as Compiled<unknown[], unknown>;
}
