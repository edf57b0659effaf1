import { refuseValue } from '../checks.ts';
import { bytesOf, checkRuntime, rethrowAs } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { badFile, LOOKALIKE_BYTES, normalizeBools, quote, readable } from './input.ts';
import { type FileEntry, find } from './members.ts';
import {
  type BlobLike,
  type FileHandleLike,
  type RangedFile,
  rangesOf,
  readRange,
} from './ranges.ts';
import {
  checkCoverage,
  dataSizeOf,
  formatOf,
  type Header,
  headerSize,
  listEntries,
  readHeader,
} from './safetensors-header.ts';

/** A safetensors file of which only the header has been read. */
export interface SafetensorsFile {
  /** What `listSafetensors` would give. */
  readonly entries: FileEntry[];
  readonly metadata: Record<string, string>;
  /** Reads one tensor, a new one on each call. */
  read(name: string): Promise<Tensor>;
}

const OPEN = 'openSafetensors';

/** The first `count` bytes, or all that there are. */
async function readStart(file: RangedFile, count: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(count);
  return bytes.subarray(0, await readRange(file, 0, count, (piece, at) => bytes.set(piece, at)));
}

async function readCheckedHeader(file: RangedFile): Promise<Header> {
  const lead = await readStart(file, LOOKALIKE_BYTES);
  const header = readHeader(await readStart(file, Math.max(headerSize(lead), lead.length)));
  const { entries, dataStart } = header;
  const size = await file.size(dataStart + dataSizeOf(entries));
  checkCoverage(entries, Math.max(size - dataStart, 0));
  return header;
}

async function readTensor(op: Runtime, file: RangedFile, header: Header, name: string) {
  if (typeof name !== 'string') refuseValue(OPEN, 'name', name, 'a string');
  const entry = find(OPEN, "'name' is", header.entries, name);
  const { dtype, shape } = readable(formatOf(name, entry));
  const [start, end] = [header.dataStart + entry.start, header.dataStart + entry.end];
  const tensor = op.empty(shape, { dtype });
  try {
    // The heap may grow while a piece is awaited, so `data` is taken anew for each.
    const count = await readRange(file, start, end, (piece, at) =>
      bytesOf(tensor.data).set(piece, at),
    );
    if (count < end - start) {
      badFile(`the file is truncated: it has ${count} of ${quote(name)}'s ${end - start} bytes`);
    }
    if (dtype === 'bool') normalizeBools(bytesOf(tensor.data));
    return tensor;
  } catch (error) {
    tensor.dispose();
    throw error;
  }
}

/**
 * Opens a safetensors file of any size, and reads only the ranges that are asked for. Node cannot
 * seek in the Blob of a file over 4 GiB, so there a `FileHandle` is far quicker.
 */
export async function openSafetensors(
  op: Runtime,
  blob: BlobLike | FileHandleLike,
): Promise<SafetensorsFile> {
  checkRuntime(OPEN, op);
  const file = rangesOf(OPEN, blob);
  try {
    const header = await readCheckedHeader(file);
    return {
      entries: listEntries(header.entries),
      metadata: header.metadata,
      read: (name) => readTensor(op, file, header, name).catch((error) => rethrowAs(OPEN, error)),
    };
  } catch (error) {
    rethrowAs(OPEN, error);
  }
}
