// What the readers share: their arguments, their refusals, and the way from bytes to a tensor.
import { MAX_RANK, sizeOf } from '../bridge/layout.ts';
import { refuse, refuseValue, tagOf } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { byteSize, bytesOf, checkRuntime, reportAs } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { type DType, storageOf } from '../values/dtypes.ts';

/** The contents of a file. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** @internal How a file lays out one array. */
export interface ArrayFormat {
  dtype: DType;
  shape: number[];
  bigEndian?: boolean;
  columnMajor?: boolean;
}

/** @internal An array that is not damaged, as far as is known, but that no tensor can hold. */
export interface Unreadable {
  problem: string;
  shape?: number[];
}

/** @internal How much of a file's start `wrongFormat` looks at. */
export const LOOKALIKE_BYTES = 32;
const LONGEST_QUOTE = 80;
const MOST_ELEMENTS = 2 ** 32 - 1;

// What is often found under the name of a tensor file, by its first bytes.
const LOOKALIKES: [RegExp, string][] = [
  [/^$/, 'is empty'],
  [/^\x93NUMPY/, 'is an .npy file; use readNpy'],
  [/^PK[^ -~]{2}/, 'is a zip archive; if it is an .npz file, use readNpz'],
  [/^.{4}\0{4}\{/s, 'is a safetensors file; use readSafetensors'],
  [/^[^ -~]\x8b/, 'is compressed with gzip; unpack it first'],
  [/^\x80[^ -~]/, 'is a Python pickle, which only Python can read'],
  [/^version https:/, 'is a Git LFS pointer; fetch the file that it stands for'],
  [/^\s*<(!doctype|html|\?xml)/i, 'is a web page; check the address that it came from'],
];

/** @internal `reportAs` adds the caller's name. */
export function badFile(problem: string, cause?: unknown): never {
  throw new OplaneError('BAD_FILE', problem, cause ? { cause } : undefined);
}

/** @internal Something from a file, made fit for a message. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? 'missing';
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

/** @internal Refuses a file of another format, by that format's name if it is a familiar one. */
export function wrongFormat(what: string, bytes: Uint8Array, otherwise: string): never {
  const start = String.fromCharCode(...bytes.subarray(0, LOOKALIKE_BYTES));
  badFile(`${what} ${LOOKALIKES.find(([pattern]) => pattern.test(start))?.[1] ?? otherwise}`);
}

/** @internal */
export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** @internal */
export const latin1 = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

/** @internal The text, if the bytes are valid UTF-8. */
export function utf8(bytes: Uint8Array): string | undefined {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  try {
    // Browsers do not decode shared memory.
    return decoder.decode(bytes.slice());
  } catch {
    return undefined;
  }
}

/** @internal */
export function checkBytes(caller: string, bytes: Bytes): Uint8Array {
  const isView = ArrayBuffer.isView(bytes);
  if (!isView && !tagOf(bytes).endsWith('ArrayBuffer')) {
    refuseValue(caller, 'bytes', bytes, "a file's contents, as a Uint8Array or an ArrayBuffer");
  }
  try {
    return isView ? bytesOf(bytes) : new Uint8Array(bytes);
  } catch {
    refuse(caller, "'bytes' is detached; expected a buffer that has not been transferred");
  }
}

/** @internal Runs a reader. If it fails, every tensor that it made is released. */
export function readFile<T>(
  caller: string,
  op: Runtime,
  bytes: Bytes,
  read: (file: Uint8Array) => T,
): T {
  checkRuntime(caller, op);
  const file = checkBytes(caller, bytes);
  return reportAs(caller, () => {
    // Bytes in the runtime's own heap would be detached as soon as that grew.
    const size = file.buffer.byteLength;
    const mayBeInHeap = size === op.memory().heapBytes && file.length < size;
    return op.scope(() => read(mayBeInHeap ? file.slice() : file));
  });
}

/** @internal `format` if a tensor can hold it. It must fill exactly the bytes that it is given. */
export function checkFormat(
  what: string,
  format: ArrayFormat,
  available: number,
): ArrayFormat | Unreadable {
  const { dtype, shape } = format;
  if (shape.length > MAX_RANK) {
    const problem = `${what} has ${shape.length} dimensions; expected at most ${MAX_RANK}`;
    return { problem, shape };
  }
  const needed = byteSize(dtype, shape);
  if (needed !== available) {
    const fault = needed > available ? 'is truncated' : 'has bytes left over';
    const claim = `${dtype} [${shape.join(', ')}] takes ${needed} bytes`;
    badFile(`${what} ${fault}, or its shape is wrong: ${claim}, and there are ${available}`);
  }
  if (needed === 0 && sizeOf(shape.filter((extent) => extent > 0)) > MOST_ELEMENTS) {
    const problem = `${what} is empty, but its shape [${shape.join(', ')}] is too large for a tensor`;
    return { problem, shape };
  }
  return format;
}

/** @internal Refuses an array that no tensor can hold. */
export const readable = (format: ArrayFormat | Unreadable): ArrayFormat =>
  'problem' in format ? badFile(format.problem) : format;

/** @internal Kernels count on a true being exactly 1. */
export function normalizeBools(bytes: Uint8Array): void {
  for (let i = 0; i < bytes.length; i++) bytes[i] = (bytes[i] + 255) >> 8;
}

function swapBytes(bytes: Uint8Array, width: number): void {
  const { length } = bytes;
  const view = viewOf(bytes);
  if (width === 2) {
    for (let at = 0; at < length; at += 2) view.setUint16(at, view.getUint16(at), true);
  } else if (width === 4) {
    for (let at = 0; at < length; at += 4) view.setInt32(at, view.getInt32(at), true);
  } else if (width === 8) {
    for (let at = 0; at < length; at += 8) {
      const high = view.getInt32(at);
      view.setInt32(at, view.getInt32(at + 4), true);
      view.setInt32(at + 4, high, true);
    }
  }
}

/** @internal Makes a tensor, into whose memory `fill` puts the file's bytes. Needs a scope. */
export function loadTensor(
  op: Runtime,
  { dtype, shape, bigEndian, columnMajor }: ArrayFormat,
  fill: (target: Uint8Array) => void,
): Tensor {
  const tensor = op.empty(columnMajor ? [...shape].reverse() : shape, { dtype });
  const bytes = bytesOf(tensor.data);
  fill(bytes);
  if (bigEndian) swapBytes(bytes, storageOf(dtype).BYTES_PER_ELEMENT);
  if (dtype === 'bool') normalizeBools(bytes);
  return columnMajor ? tensor.permute(shape.map((_, dim) => shape.length - 1 - dim)) : tensor;
}
