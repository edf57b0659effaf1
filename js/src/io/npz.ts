import { zipSync } from 'fflate/browser';
import { checkInteger, checkOptions, refuse, refuseValue } from '../checks.ts';
import { reportAs } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import {
  type ArrayFormat,
  badFile,
  type Bytes,
  checkBytes,
  loadTensor,
  LOOKALIKE_BYTES,
  quote,
  readFile,
  type Unreadable,
} from './input.ts';
import { choose, entryOf, type FileEntry, loadMembers, type ReadOptions } from './members.ts';
import { NUMPY_SUBSTITUTES, readHeader, startsAsNpy } from './npy-header.ts';
import { encodeNpy } from './npy.ts';
import { allocating, checkTensors, encodeText } from './output.ts';
import { listMembers, type Member } from './zip-directory.ts';
import { MemberReader } from './zip-member.ts';

/** The settings of `readNpz`. */
export interface ReadNpzOptions extends ReadOptions {
  /** The most to unpack. By default 100 times the file's size, and at least 256 MiB. */
  maxBytes?: number;
}

/** The settings of `writeNpz`. */
export interface WriteNpzOptions {
  /** Deflates the arrays, as `numpy.savez_compressed` does. */
  compress?: boolean;
}

interface Surveyed {
  name: string;
  member: Member;
  format: ArrayFormat | Unreadable;
}

const READ = 'readNpz';
const WRITE = 'writeNpz';
const ALWAYS_UNPACKED = 2 ** 28;
const PLAUSIBLE_RATIO = 100;
const LONGEST_NAME = 0xffff - '.npy'.length;
// Folders, and what macOS adds when it zips one.
const CLUTTER = /\/$|^__MACOSX\/|(^|\/)\.DS_Store$/;

function membersByName(file: Uint8Array): Map<string, Member> {
  const members = new Map<string, Member>();
  for (const member of listMembers(file)) {
    if (CLUTTER.test(member.name)) continue;
    const name = member.name.replace(/\.npy$/, '');
    if (members.has(name)) badFile(`the archive has two arrays named ${quote(name)}`);
    members.set(name, member);
  }
  return members;
}

const defaultLimit = (file: Uint8Array) => Math.max(ALWAYS_UNPACKED, PLAUSIBLE_RATIO * file.length);

/** What a member holds, the bytes that were unpacked to learn that, and a reader of the rest. */
function openMember(member: Member) {
  const { name, size, problem } = member;
  const reader = new MemberReader(member);
  let headerBytes = 0;
  function take(count: number): Uint8Array {
    headerBytes += count;
    return reader.read(new Uint8Array(count));
  }
  function identify(): ArrayFormat | Unreadable {
    if (problem) return { problem };
    // NumPy goes by a member's first bytes. One that is named as an array and is none is damaged.
    const lead = () =>
      new MemberReader(member).read(new Uint8Array(Math.min(size, LOOKALIKE_BYTES)));
    if (name.endsWith('.npy') || startsAsNpy(lead())) return readHeader(quote(name), size, take);
    return { problem: `${quote(name)} is not in the .npy format` };
  }
  return { format: identify(), headerBytes, reader };
}

/** Reads the headers. They, and the arrays if the caller `loads` them, must unpack within `limit`. */
function survey(
  members: [string, Member][],
  limit: number,
  { loads }: { loads: boolean },
): Surveyed[] {
  let total = 0;
  return members.map(([name, member]) => {
    const { format, headerBytes } = openMember(member);
    total += loads && !('problem' in format) ? member.size : headerBytes;
    if (total <= limit) return { name, member, format };
    const remedy = loads ? "if it is no zip bomb, raise 'maxBytes'" : 'it may be a zip bomb';
    badFile(`the file unpacks to ${total} bytes or more, over the limit of ${limit}; ${remedy}`);
  });
}

/**
 * Only its checksum tells an odd member from an array whose header was damaged. One that is too
 * large to unpack within `limit` goes unchecked, so that it does not cost the others.
 */
function verifyUnreadable(members: Surveyed[], limit: number): void {
  let room = limit;
  for (const { member, format } of members) if (!('problem' in format)) room -= member.size;
  for (const { member, format } of members) {
    if (!('problem' in format) || member.problem || member.size > room) continue;
    room -= member.size;
    MemberReader.verify(member);
  }
}

function loadArray(op: Runtime, member: Member, format: ArrayFormat): Tensor {
  const { reader } = openMember(member);
  return loadTensor(op, format, (target) => {
    reader.read(target);
    reader.finish();
  });
}

/**
 * Reads what `numpy.savez` or `numpy.savez_compressed` wrote. A member that cannot be held is not
 * among the keys, and throws when it is read.
 */
export function readNpz(
  op: Runtime,
  bytes: Bytes,
  options: ReadNpzOptions = {},
): Record<string, Tensor> {
  checkOptions(READ, options, ['names', 'maxBytes']);
  const { names, maxBytes } = options;
  if (maxBytes !== undefined && maxBytes !== Infinity) checkInteger(READ, 'maxBytes', maxBytes, 0);

  return readFile(READ, op, bytes, (file) => {
    const limit = maxBytes ?? defaultLimit(file);
    const members = survey(choose(READ, membersByName(file), names), limit, { loads: true });
    verifyUnreadable(members, limit);
    return loadMembers(READ, members, names !== undefined, ({ member }, format) =>
      loadArray(op, member, format),
    );
  });
}

/** The members of an .npz file. Only their headers are unpacked, so no checksum is verified. */
export function listNpz(bytes: Bytes): FileEntry[] {
  const caller = 'listNpz';
  return reportAs(caller, () => {
    const file = checkBytes(caller, bytes);
    const members = survey([...membersByName(file)], defaultLimit(file), { loads: false });
    return members.map(({ name, format }) => entryOf(name, format));
  });
}

function checkName(name: string, tensors: object): void {
  if (name.includes('\0') || encodeText(name).length > LONGEST_NAME) {
    refuse(WRITE, `a name is ${quote(name)}; expected at most ${LONGEST_NAME} bytes, and no NUL`);
  }
  if (Object.hasOwn(tensors, `${name}.npy`)) {
    refuse(WRITE, `NumPy would take ${quote(`${name}.npy`)} for ${quote(name)}; rename one`);
  }
}

/** A file for `numpy.load`. NumPy has no bfloat16 or complex32. */
export function writeNpz(
  tensors: Record<string, Tensor>,
  options: WriteNpzOptions = {},
): Uint8Array<ArrayBuffer> {
  checkOptions(WRITE, options, ['compress']);
  const { compress = false } = options;
  if (typeof compress !== 'boolean') refuseValue(WRITE, 'compress', compress, 'a boolean');

  return reportAs(WRITE, () => {
    const entries = checkTensors(WRITE, tensors, 'NumPy', NUMPY_SUBSTITUTES);
    for (const [name] of entries) checkName(name, tensors);
    const members = Object.fromEntries(entries.map(([name, t]) => [`${name}.npy`, encodeNpy(t)]));
    // Zip's earliest date, so that the same tensors always give the same bytes.
    const mtime = new Date(1980, 0, 1);
    return allocating(() => zipSync(members, { level: compress ? 6 : 0, mtime }));
  });
}
