// The header of an .npy file: a magic string, a version, a length, and a Python dict as text.
import { byteSize, isSize, type Substitutes } from '../exchange.ts';
import type { DType } from '../values/dtypes.ts';
import {
  type ArrayFormat,
  badFile,
  checkFormat,
  latin1,
  LOOKALIKE_BYTES,
  quote,
  type Unreadable,
  viewOf,
  wrongFormat,
} from './input.ts';

const MAGIC = '\x93NUMPY';
const VERSION_END = MAGIC.length + 2;
const LONGEST_HEADER = 2 ** 20;
const ALIGNMENT = 64;
// NumPy leaves room for the first dimension to grow to this many digits.
const GROWTH_DIGITS = 21;

const TYPE_CODES: Partial<Record<DType, string>> = {
  bool: 'b1',
  int8: 'i1',
  int16: 'i2',
  int32: 'i4',
  int64: 'i8',
  uint8: 'u1',
  uint16: 'u2',
  uint32: 'u4',
  uint64: 'u8',
  float16: 'f2',
  float32: 'f4',
  float64: 'f8',
  complex64: 'c8',
  complex128: 'c16',
};

export const NUMPY_SUBSTITUTES: Substitutes = { bfloat16: 'float32', complex32: 'complex64' };

const FOREIGN_TYPES: [RegExp, string][] = [
  [/^O/, 'Python objects, which are pickled; save numbers instead'],
  [/^[SUa]/, 'strings; save numbers instead'],
  [/^[Mm]8/, "dates or durations; save it with astype('int64')"],
  [/^(V|f1$)/, "untyped bytes, as NumPy saves bfloat16 and float8; save it with astype('float32')"],
  [/^f1[26]$/, "long doubles; save it with astype('float64')"],
  [/^c(24|32)$/, "complex long doubles; save it with astype('complex128')"],
];

// Stands for a list, which only the fields of a structured array are.
const FIELDS = Symbol();
type Literal = string | boolean | number[] | typeof FIELDS;

// A string's closing quote is optional here, so that a header full of quotes takes linear time.
const TOKEN = /u?'(?:[^'\\]|\\.)*'?|u?"(?:[^"\\]|\\.)*"?|-?\w+|[^\s\0]/gs;

/** Parses the little of Python's syntax that a header needs, including Python 2's `u''` and `1L`. */
function parseDict(what: string, text: string): Map<string, Literal> {
  const tokens = text.match(TOKEN) ?? [];
  let next = 0;

  function unexpected(expected: string): never {
    const found = next < tokens.length ? quote(tokens[next]) : 'nothing';
    badFile(`${what} has a malformed header: found ${found}; expected ${expected}`);
  }
  function accept(token: string): boolean {
    if (tokens[next] !== token) return false;
    next++;
    return true;
  }
  function capture(pattern: RegExp, expected: string): string {
    const match = pattern.exec(tokens[next] ?? '') ?? unexpected(expected);
    next++;
    return match[1];
  }
  function items<T>(close: string, item: () => T): T[] {
    const found: T[] = [];
    while (!accept(close)) {
      found.push(item());
      if (!accept(',') && tokens[next] !== close) unexpected(`',' or '${close}'`);
    }
    return found;
  }
  const string = (expected: string) => capture(/^u?['"](.*)['"]$/s, expected);
  function skipList(): typeof FIELDS {
    for (let depth = 1; depth > 0; next++) {
      if (next === tokens.length) unexpected("']'");
      if (tokens[next] === '[') depth++;
      if (tokens[next] === ']') depth--;
    }
    return FIELDS;
  }
  function value(key: string): Literal {
    if (key === 'descr' && accept('[')) return skipList();
    if (accept('True')) return true;
    if (accept('False')) return false;
    if (accept('(')) return items(')', () => Number(capture(/^(\d+)L?$/, 'a size')));
    return string('a string, a tuple, True or False');
  }
  function entry(): [string, Literal] {
    const key = string('a key');
    if (!accept(':')) unexpected("':'");
    return [key, value(key)];
  }

  if (!accept('{')) unexpected("'{'");
  const entries = items('}', entry);
  if (next < tokens.length) unexpected('only padding');
  const keys = entries.map(([key]) => key).sort();
  if (quote(keys) !== '["descr","fortran_order","shape"]') {
    badFile(`${what} has the header keys ${quote(keys)}; expected descr, fortran_order and shape`);
  }
  return new Map(entries);
}

function parseFormat(what: string, text: string): ArrayFormat | Unreadable {
  const dict = parseDict(what, text);
  function refuseField(key: string, expected: string): never {
    badFile(`${what} has the ${key} ${quote(dict.get(key))}; expected ${expected}`);
  }
  const { descr, fortran_order: columnMajor, shape } = Object.fromEntries(dict);
  if (typeof descr !== 'string' && descr !== FIELDS) refuseField('descr', 'a string');
  if (typeof columnMajor !== 'boolean') refuseField('fortran_order', 'True or False');
  if (!Array.isArray(shape) || !shape.every(isSize)) refuseField('shape', 'sizes below 2^53');

  if (descr === FIELDS) {
    const problem = `${what} is a structured array; save each field as an array of its own`;
    return { problem, shape };
  }
  const code = descr.replace(/^[<>|=]/, '').replace(/^\?$/, 'b1');
  const dtype = (Object.keys(TYPE_CODES) as DType[]).find((name) => TYPE_CODES[name] === code);
  if (dtype !== undefined) return { dtype, shape, columnMajor, bigEndian: descr[0] === '>' };
  const foreign = FOREIGN_TYPES.find(([pattern]) => pattern.test(code));
  const problem = foreign
    ? `${what} has the dtype ${quote(descr)}: ${foreign[1]}`
    : `${what} has the descr ${quote(descr)}; expected a boolean or numeric type such as '<f4'`;
  return { problem, shape };
}

/** Whether a file that starts with these bytes is an .npy file, or what is left of one. */
export const startsAsNpy = (start: Uint8Array): boolean =>
  start.length > 0 && MAGIC.startsWith(latin1(start.subarray(0, MAGIC.length)));

/** Reads the header of a file of `size` bytes, of which `take` gives the next `count`. */
export function readHeader(
  what: string,
  size: number,
  take: (count: number) => Uint8Array,
): ArrayFormat | Unreadable {
  const start = take(Math.min(size, VERSION_END));
  if (!startsAsNpy(start)) {
    const lead = Uint8Array.of(...start, ...take(Math.min(size, LOOKALIKE_BYTES) - start.length));
    wrongFormat(what, lead, 'is not in the .npy format: it does not start with \\x93NUMPY');
  }
  const [major, minor] = start.subarray(MAGIC.length);
  const textStart = VERSION_END + (major === 1 ? 2 : 4);
  if (size < textStart) badFile(`${what} is truncated: it ends after ${size} bytes`);
  if (major < 1 || major > 3 || minor !== 0) {
    badFile(`${what} has the format version ${major}.${minor}; expected 1.0, 2.0 or 3.0`);
  }

  const field = viewOf(take(textStart - VERSION_END));
  const length = major === 1 ? field.getUint16(0, true) : field.getUint32(0, true);
  if (textStart + length > size) {
    badFile(`${what} is truncated: its header takes ${length} bytes, and it has ${size} in all`);
  }
  if (length > LONGEST_HEADER) {
    return {
      problem: `${what} has a header of ${length} bytes; expected at most ${LONGEST_HEADER}`,
    };
  }
  // Versions 1 and 2 are Latin-1 and version 3 is UTF-8, but only the names of fields go past ASCII.
  const format = parseFormat(what, latin1(take(length)));
  return 'problem' in format ? format : checkFormat(what, format, size - textStart - length);
}

/** The header that NumPy writes for a row-major array. At rank 8 it still fits version 1.0. */
export function writeHeader(dtype: DType, shape: readonly number[]): Uint8Array {
  const descr = (byteSize(dtype, []) === 1 ? '|' : '<') + TYPE_CODES[dtype];
  const tuple = shape.length === 1 ? `(${shape[0]},)` : `(${shape.join(', ')})`;
  const room = shape.length > 0 ? GROWTH_DIGITS - String(shape[0]).length : 0;
  const dict = `{'descr': '${descr}', 'fortran_order': False, 'shape': ${tuple}, }`;
  const text = `${MAGIC}\x01\0\0\0${dict}`;
  const size = (Math.floor((text.length + room + 1) / ALIGNMENT) + 1) * ALIGNMENT;
  const header = Uint8Array.from(`${text.padEnd(size - 1)}\n`, (char) => char.charCodeAt(0));
  viewOf(header).setUint16(VERSION_END, size - VERSION_END - 2, true);
  return header;
}
