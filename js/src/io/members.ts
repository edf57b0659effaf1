// What the formats of several tensors share: choosing among their members, listing them, and
// passing over those that no tensor can hold.
import { refuse, refuseValue } from '../checks.ts';
import type { Tensor } from '../tensor.ts';
import type { DType } from '../values/dtypes.ts';
import { type ArrayFormat, badFile, quote, type Unreadable } from './input.ts';

/** The settings of a reader of several tensors. */
export interface ReadOptions {
  /** The tensors to read, each of which must be readable. By default, all that are. */
  names?: readonly string[];
}

/** A member of a file. One that cannot be read has a `problem`, and a `shape` if that is known. */
export type FileEntry =
  | { name: string; dtype: DType; shape: number[]; problem?: undefined }
  | { name: string; dtype?: undefined; shape?: number[]; problem: string };

const NAMES_SHOWN = 8;

/** @internal */
export function entryOf(name: string, format: ArrayFormat | Unreadable): FileEntry {
  const shape = format.shape && [...format.shape];
  if ('problem' in format) return { name, ...(shape && { shape }), problem: format.problem };
  return { name, dtype: format.dtype, shape: shape! };
}

/** @internal The member called `name`. `argument` says where the caller gave that name. */
export function find<T>(caller: string, argument: string, all: Map<string, T>, name: string): T {
  const member = all.get(name);
  if (member !== undefined) return member;
  const shown = [...all.keys()].slice(0, NAMES_SHOWN).map(quote).join(', ');
  const known = `${shown}${all.size > NAMES_SHOWN ? ', …' : ''}`;
  refuse(caller, `${argument} ${quote(name)}; expected one of the file's: ${known || 'none'}`);
}

/** @internal The members that `names` asks for, in its order. */
export function choose<T>(caller: string, all: Map<string, T>, names: unknown): [string, T][] {
  if (names === undefined) return [...all];
  if (!Array.isArray(names) || names.some((name) => typeof name !== 'string')) {
    refuseValue(caller, 'names', names, 'an array of strings');
  }
  return Array.from(new Set(names), (name) => [name, find(caller, "'names' has", all, name)]);
}

/**
 * @internal The tensors that `load` makes of the readable members. Each other member is a property
 * that is not among the keys and throws its problem, unless it was asked for by name or there is
 * nothing else: then the problem is thrown now.
 */
export function loadMembers<Member extends { name: string; format: ArrayFormat | Unreadable }>(
  caller: string,
  members: Member[],
  wereNamed: boolean,
  load: (member: Member, format: ArrayFormat) => Tensor,
): Record<string, Tensor> {
  const problems = members.flatMap(({ format }) => ('problem' in format ? format.problem : []));
  if (problems.length > 0 && (wereNamed || problems.length === members.length)) {
    badFile(problems[0]);
  }
  const tensors = {};
  for (const member of members) {
    const { name, format } = member;
    // `await` and `op.scope` read this name to see whether they have a promise.
    if (name === 'then' && 'problem' in format) continue;
    const property =
      'problem' in format
        ? { get: () => badFile(`${caller}: ${format.problem}`) }
        : { value: load(member, format), enumerable: true, writable: true };
    Object.defineProperty(tensors, name, { ...property, configurable: true });
  }
  return tensors;
}
