// Checks of JavaScript values. Rules about shapes and dtypes live in C++.
import { OplaneError } from './errors.ts';
import type { StorageArray } from './values/dtypes.ts';

/** Of a caller's text, in a message. */
export const LONGEST_QUOTE = 40;
const LONGEST_LIST = 2 ** 20;

/** The built-in class of a value from any realm, such as 'Array' or 'Float32Array'. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** Whether `value` is an ordinary object, and so neither an array nor a tensor. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  // The first test is several times quicker, and only the second knows other realms and classes.
  return value?.constructor === Object || tagOf(value) === 'Object';
}

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, LONGEST_QUOTE));
  if (typeof value === 'bigint') return `${value}n`;
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  if (Object(value) !== value) return String(value);
  const tag = tagOf(value);
  return `${/^[AEIO]/.test(tag) ? 'an' : 'a'} ${tag}`;
}

export function refuse(caller: string, problem: string): never {
  throw new OplaneError('INVALID_ARGUMENT', `${caller}: ${problem}`);
}

export function refuseValue(caller: string, name: string, value: unknown, expected: string): never {
  refuse(caller, `'${name}' is ${show(value)}; expected ${expected}`);
}

function refuseOption(caller: string, name: string, known: readonly string[]): never {
  const expected = known.length > 0 ? `one of ${known.join(', ')}` : 'no options';
  refuse(caller, `unknown option '${name.slice(0, LONGEST_QUOTE)}'; expected ${expected}`);
}

export function checkOptionNames(caller: string, options: object, known: readonly string[]): void {
  for (const name in options) {
    // V8 inlines this loop, where it would call `includes`.
    let i = 0;
    while (i < known.length && known[i] !== name) i++;
    if (i === known.length) refuseOption(caller, name, known);
  }
}

export function checkOptions(caller: string, options: unknown, known: readonly string[]): void {
  if (!isRecord(options)) refuseValue(caller, 'options', options, 'an object');
  checkOptionNames(caller, options, known);
}

export function checkInteger(caller: string, name: string, value: unknown, least: number): void {
  if (Number.isSafeInteger(value) && (value as number) >= least) return;
  refuseValue(caller, name, value, `an integer of at least ${least}`);
}

export function checkChoice(
  caller: string,
  name: string,
  value: unknown,
  choices: readonly string[],
): void {
  if (!choices.includes(value as string))
    refuseValue(caller, name, value, `one of ${choices.join(', ')}`);
}

/** Refuses a list so long that it can only be a mistake, before anything walks it. */
export function checkLength(caller: string, name: string, length: number): void {
  if (length <= LONGEST_LIST) return;
  refuse(caller, `'${name}' has ${length} items; expected at most ${LONGEST_LIST}`);
}

/** Refuses a typed array whose buffer is gone, which would otherwise pass for an empty one. */
export function checkAttached(caller: string, name: string, array: StorageArray): void {
  try {
    if (array.length === 0) array.at(0);
  } catch {
    refuse(caller, `'${name}' is detached; if it is a tensor's data, read that property again`);
  }
}

/** What the user's function `name` returned, unless that says that it is not done. */
export function settled<Result>(caller: string, name: string, result: Result): Result {
  const pending = result as Partial<PromiseLike<unknown>> | null | undefined;
  if (typeof pending?.then !== 'function') return result;
  // It is bound to fail on its disposed tensors, which must not end the process.
  pending.then(undefined, () => {});
  refuse(caller, `'${name}' returned a promise; expected a synchronous function`);
}

/** Calls a user's function, which must be done when it returns. */
export function callSync<Args extends unknown[], Result>(
  caller: string,
  fn: (...args: Args) => Result,
  ...args: Args
): Result {
  if (typeof fn !== 'function' || tagOf(fn) === 'AsyncFunction') {
    refuseValue(caller, 'fn', fn, 'a synchronous function');
  }
  return settled(caller, 'fn', fn(...args));
}
