// The header of a safetensors file: a 64-bit length, and JSON that gives each tensor its bytes.
import { isRecord, refuse } from '../checks.ts';
import { byteSize, isShape } from '../exchange.ts';
import type { Tensor } from '../tensor.ts';
import type { DType } from '../values/dtypes.ts';
import {
  type ArrayFormat,
  badFile,
  checkFormat,
  quote,
  type Unreadable,
  utf8,
  viewOf,
  wrongFormat,
} from './input.ts';
import { entryOf, type FileEntry } from './members.ts';
import { encodeText } from './output.ts';

export const METADATA = '__metadata__';
const LONGEST_HEADER = 100_000_000;
const LENGTH_BYTES = 8;
const ALIGNMENT = 8;
const DEEPEST = 16;

/** In the order in which the safetensors library writes them: widest first, so all are aligned. */
export const TYPE_NAMES = new Map<DType, string>([
  ['uint64', 'U64'],
  ['int64', 'I64'],
  ['float64', 'F64'],
  ['complex64', 'C64'],
  ['float32', 'F32'],
  ['uint32', 'U32'],
  ['int32', 'I32'],
  ['bfloat16', 'BF16'],
  ['float16', 'F16'],
  ['uint16', 'U16'],
  ['int16', 'I16'],
  ['int8', 'I8'],
  ['uint8', 'U8'],
  ['bool', 'BOOL'],
]);

export interface Entry {
  /** As the file spells it. */
  type: unknown;
  shape: number[];
  start: number;
  end: number;
}

export interface Header {
  metadata: Record<string, string>;
  entries: Map<string, Entry>;
  dataStart: number;
}

export const isMetadata = (value: unknown): value is Record<string, string> =>
  isRecord(value) && Object.values(value).every((item) => typeof item === 'string');

/** Counts the keys of the outermost object, since JSON.parse hides those that are repeated. */
function countKeys(json: string): number {
  let keys = 0;
  let depth = 0;
  let inString = false;
  for (let i = 0; i < json.length; i++) {
    const char = json[i];
    if (char === '"') inString = !inString;
    else if (inString) i += char === '\\' ? 1 : 0;
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    else if (char === ':' && depth === 1) keys++;
    if (depth > DEEPEST) badFile(`the header is nested over ${DEEPEST} levels deep`);
  }
  return keys;
}

function parseObject(json: string): Record<string, unknown> {
  const keys = countKeys(json);
  let fields;
  try {
    fields = JSON.parse(json);
  } catch (cause) {
    badFile(`the header is not valid JSON (${(cause as Error).message})`, cause);
  }
  if (!isRecord(fields)) badFile(`the header is ${quote(fields)}; expected a JSON object`);
  if (Object.keys(fields).length !== keys) badFile('the header has the same name twice');
  return fields;
}

function parseEntry(name: string, field: unknown): Entry {
  function refuseField(key: string, value: unknown, expected: string): never {
    badFile(`the ${key} of ${quote(name)} is ${quote(value)}; expected ${expected}`);
  }
  if (!isRecord(field)) refuseField('entry', field, 'an object');
  const { dtype: type, shape, data_offsets: range } = field;
  if (!isShape(shape)) refuseField('shape', shape, 'an array of sizes');
  if (!isShape(range) || range.length !== 2 || range[0] > range[1]) {
    refuseField('data_offsets', range, 'a start, and an end that is not before it');
  }
  return { type, shape, start: range[0], end: range[1] };
}

/** The bytes that `readHeader` needs of a file that starts with `lead`, or 0 if it has no header. */
export function headerSize(lead: Uint8Array): number {
  const length = lead.length < LENGTH_BYTES ? Infinity : viewOf(lead).getBigUint64(0, true);
  return length <= LONGEST_HEADER ? LENGTH_BYTES + Number(length) : 0;
}

function findData(file: Uint8Array): number {
  if (file.length <= LENGTH_BYTES) {
    wrongFormat('the file', file, `is truncated: it ends after ${file.length} bytes`);
  }
  const end = headerSize(file);
  if (end > 0 && end <= file.length) return end;

  if (file[LENGTH_BYTES] !== '{'.charCodeAt(0)) {
    wrongFormat('the file', file, 'is not in the safetensors format: it has no JSON header');
  }
  const claim = `its header would take ${viewOf(file).getBigUint64(0, true)} bytes`;
  if (end > 0) badFile(`the file is truncated: ${claim}, and it has ${file.length}`);
  badFile(`the file is over the format's limit: ${claim}; expected at most ${LONGEST_HEADER}`);
}

/** Reads the header, after which `file` may end. */
export function readHeader(file: Uint8Array): Header {
  const dataStart = findData(file);
  const json = utf8(file.subarray(LENGTH_BYTES, dataStart));
  const fields = parseObject(json ?? badFile('the header is not valid UTF-8'));
  const metadata = fields[METADATA] ?? {};
  if (!isMetadata(metadata)) {
    badFile(`the metadata is ${quote(metadata)}; expected an object of strings`);
  }
  const names = Object.keys(fields).filter((name) => name !== METADATA);
  const entries = new Map(names.map((name) => [name, parseEntry(name, fields[name])]));
  return { metadata, entries, dataStart };
}

/** The bytes that should follow the header. */
export const dataSizeOf = (entries: Map<string, Entry>): number =>
  [...entries.values()].reduce((last, { end }) => Math.max(last, end), 0);

/** The format demands that the tensors cover the data exactly, so that nothing can hide in it. */
export function checkCoverage(entries: Map<string, Entry>, size: number): void {
  const inOrder = [...entries].sort(([, a], [, b]) => a.start - b.start || a.end - b.end);
  let covered = 0;
  for (const [i, [name, { start, end }]] of inOrder.entries()) {
    if (start < covered) badFile(`${quote(name)} overlaps ${quote(inOrder[i - 1][0])}`);
    if (start > covered)
      badFile(`no tensor owns the ${start - covered} bytes before ${quote(name)}`);
    if (end > size) {
      badFile(`the file is truncated: ${quote(name)} ends at byte ${end} of the data's ${size}`);
    }
    covered = end;
  }
  if (covered < size) badFile(`no tensor owns the last ${size - covered} bytes of the file`);
}

export function formatOf(name: string, entry: Entry): ArrayFormat | Unreadable {
  const { type, shape, start, end } = entry;
  const dtype = [...TYPE_NAMES].find(([, spelling]) => spelling === type)?.[0];
  if (dtype !== undefined) return checkFormat(quote(name), { dtype, shape }, end - start);

  const expected = `one of ${[...TYPE_NAMES.values()].join(', ')}`;
  const remedy = /^"F[468]/.test(quote(type)) ? 'save it as BF16 or F32' : `expected ${expected}`;
  const problem = `the dtype of ${quote(name)} is ${quote(type)}; ${remedy}`;
  // The format gains dtypes, so any text may be one.
  return typeof type === 'string' ? { problem, shape } : badFile(problem);
}

export const listEntries = (entries: Map<string, Entry>): FileEntry[] =>
  Array.from(entries, ([name, entry]) => entryOf(name, formatOf(name, entry)));

/** The header for tensors that follow it in this order. */
export function writeHeader(
  tensors: [string, Tensor][],
  metadata: Record<string, string> | undefined,
): Uint8Array {
  // An object would put the names that are numbers first.
  const field = (name: string, value: object) => `${JSON.stringify(name)}:${JSON.stringify(value)}`;
  const fields = metadata ? [field(METADATA, metadata)] : [];
  let at = 0;
  for (const [name, { dtype, shape }] of tensors) {
    const range = [at, (at += byteSize(dtype, shape))];
    fields.push(field(name, { dtype: TYPE_NAMES.get(dtype), shape, data_offsets: range }));
  }
  const json = encodeText(`{${fields.join(',')}}`);
  const length = Math.ceil(json.length / ALIGNMENT) * ALIGNMENT;
  if (length > LONGEST_HEADER) {
    refuse('writeSafetensors', `the header takes ${length} bytes; the limit is ${LONGEST_HEADER}`);
  }
  const header = new Uint8Array(LENGTH_BYTES + length).fill(' '.charCodeAt(0));
  viewOf(header).setBigUint64(0, BigInt(length), true);
  header.set(json, LENGTH_BYTES);
  return header;
}
