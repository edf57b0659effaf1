// Reads the text of an argument that is not a made tensor. It means what it says, or is refused.
import type { ParameterInfo } from 'oplane';
import { type Expression, literal } from './expression.ts';
import { type Field, refuse } from './problem.ts';

/** One way to read an argument, which gives undefined for other text. */
interface Reader {
  read(text: string): Parameters<typeof literal>[0];
  /** What it takes, to follow 'Give'. */
  wanted: string;
}

function readNumber(text: string): number | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const isDecimal = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text);
  return isDecimal && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function readInteger(text: string): number | undefined {
  const value = readNumber(text);
  return Number.isSafeInteger(value) ? value : undefined;
}

/** An integer that a number would round becomes a bigint. */
function readScalar(text: string) {
  const isLong = /^[+-]?\d+$/.test(text) && readInteger(text) === undefined;
  return isLong ? BigInt(text) : readNumber(text);
}

/** Takes '2, 3', '[2, 3]', '(2, 3)', '2 3' and '2x3' alike. */
function readList(text: string, readItem: typeof readNumber): number[] | undefined {
  const inner = text.replace(/^\[(.*)\]$|^\((.*)\)$/s, '$1$2').trim();
  if (inner === '') return [];
  const parts = inner.replace(/\s*,$/, '').split(/\s*[,x×]\s*|\s+/);
  const items = parts.map(readItem);
  return items.every((item) => item !== undefined) ? items : undefined;
}

export const readIntegers = (text: string) => readList(text.trim(), readInteger);

/** Some operators read one number differently from a list of one. */
const oneOrSeveral = (readItem: typeof readNumber) => (text: string) =>
  readItem(text) ?? readList(text, readItem);

const SCALAR: Reader = { read: readScalar, wanted: 'a number' };
const READERS: Record<string, Reader | undefined> = {
  Bool: {
    read: (text) => (/^(true|false)$/.test(text) ? text === 'true' : undefined),
    wanted: 'true or false',
  },
  Int: { read: readInteger, wanted: 'a whole number of up to 15 digits' },
  Ints: { read: oneOrSeveral(readInteger), wanted: 'whole numbers with commas between them' },
  Float: { read: readNumber, wanted: 'a number' },
  Floats: { read: oneOrSeveral(readNumber), wanted: 'numbers with commas between them' },
  Scalar: SCALAR,
  Tensor: SCALAR,
  String: { read: (text) => (/[\r\n]/.test(text) ? undefined : text), wanted: 'one line' },
};

const oneOf = (words: readonly string[], wanted: string): Reader => ({
  read: (text) => words.find((word) => word === text),
  wanted,
});

function readerOf(type: string, dtypes: string[]): Reader | undefined {
  if (type === 'DType') return oneOf(dtypes, 'a dtype, such as float32');
  return type.startsWith("'") ? oneOf([type.slice(1, -1)], type.slice(1, -1)) : READERS[type];
}

const EITHER = new Intl.ListFormat('en', { type: 'disjunction' });

export function valueOf(parameter: ParameterInfo, field: Field, dtypes: string[]): Expression {
  const types = [...parameter.type.split('|'), parameter.shorthand];
  const readers = types.flatMap((type) => readerOf(type, dtypes) ?? []);
  for (const { read } of readers) {
    const value = read(field.text);
    if (value !== undefined) return literal(value);
  }
  const wanted = EITHER.format(new Set(readers.map((reader) => reader.wanted)));
  refuse(field, `is not understood. Give ${wanted || 'a dtype and a shape'}.`);
}
