import { zipSync } from 'fflate/browser';
import { checkInteger, checkOptions, refuse, refuseValue } from '../checks.ts';
import { reportAs } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import {
  badFile,
  type Bytes,
  choose,
  loadTensor,
  quote,
  readFile,
  type ReadOptions,
} from './input.ts';
import { NUMPY_SUBSTITUTES, readHeader } from './npy-header.ts';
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

function openArray(member: Member) {
  const reader = new MemberReader(member);
  const take = (count: number) => reader.read(new Uint8Array(count));
  return { reader, format: readHeader(quote(member.name), member.size, take) };
}

function loadArray(op: Runtime, member: Member): Tensor {
  const { reader, format } = openArray(member);
  return loadTensor(op, format, (target) => {
    reader.read(target);
    reader.finish();
  });
}

/** Reads what `numpy.savez` or `numpy.savez_compressed` wrote. */
export function readNpz(
  op: Runtime,
  bytes: Bytes,
  options: ReadNpzOptions = {},
): Record<string, Tensor> {
  checkOptions(READ, options, ['names', 'maxBytes']);
  const { names, maxBytes } = options;
  if (maxBytes !== undefined && maxBytes !== Infinity) checkInteger(READ, 'maxBytes', maxBytes, 0);

  return readFile(READ, op, bytes, (file) => {
    const members = choose(READ, membersByName(file), names);
    const total = members.reduce((sum, [, { size }]) => sum + size, 0);
    const limit = maxBytes ?? Math.max(ALWAYS_UNPACKED, PLAUSIBLE_RATIO * file.length);
    if (total > limit) {
      const problem = `${file.length} bytes unpack to ${total}, over the limit of ${limit}`;
      badFile(`${problem}; if the file is no zip bomb, raise 'maxBytes'`);
    }
    // Every header is checked before any tensor is allocated.
    for (const [, member] of members) openArray(member);
    return Object.fromEntries(members.map(([name, member]) => [name, loadArray(op, member)]));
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
