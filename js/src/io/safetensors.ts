import { checkOptions, refuse, refuseValue } from '../checks.ts';
import { reportAs, type Substitutes } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { type Bytes, checkBytes, loadTensor, readFile } from './input.ts';
import { choose, type FileEntry, loadMembers, type ReadOptions } from './members.ts';
import { assemble, checkEncodable, checkTensors } from './output.ts';
import {
  checkCoverage,
  dataSizeOf,
  formatOf,
  isMetadata,
  listEntries,
  METADATA,
  readHeader,
  TYPE_NAMES,
  writeHeader,
} from './safetensors-header.ts';

/** The settings of `writeSafetensors`. */
export interface WriteSafetensorsOptions {
  /** Text to keep with the tensors. Hugging Face's loaders look for `{ format: 'pt' }`. */
  metadata?: Record<string, string>;
}

const READ = 'readSafetensors';
const WRITE = 'writeSafetensors';
const SUBSTITUTES: Substitutes = { complex32: 'complex64', complex128: 'complex64' };

/** Reads a safetensors file. A tensor that cannot be held is not among the keys, and throws. */
export function readSafetensors(
  op: Runtime,
  bytes: Bytes,
  options: ReadOptions = {},
): Record<string, Tensor> {
  checkOptions(READ, options, ['names']);
  return readFile(READ, op, bytes, (file) => {
    const { entries, dataStart } = readHeader(file);
    const data = file.subarray(dataStart);
    checkCoverage(entries, data.length);
    const members = choose(READ, entries, options.names).map(([name, entry]) => ({
      name,
      format: formatOf(name, entry),
      elements: data.subarray(entry.start, entry.end),
    }));
    return loadMembers(READ, members, options.names !== undefined, ({ elements }, format) =>
      loadTensor(op, format, (target) => target.set(elements)),
    );
  });
}

/** The tensors of a safetensors file, none of which is read. The bytes may end with the header. */
export function listSafetensors(bytes: Bytes): FileEntry[] {
  const caller = 'listSafetensors';
  return reportAs(caller, () => {
    const file = checkBytes(caller, bytes);
    const { entries, dataStart } = readHeader(file);
    checkCoverage(entries, file.length - dataStart || dataSizeOf(entries));
    return listEntries(entries);
  });
}

/** The metadata of a safetensors file, or `{}`. The bytes need only reach to the header's end. */
export function readSafetensorsMetadata(bytes: Bytes): Record<string, string> {
  const caller = 'readSafetensorsMetadata';
  return reportAs(caller, () => readHeader(checkBytes(caller, bytes)).metadata);
}

/** A safetensors file. The format has no complex32 or complex128. */
export function writeSafetensors(
  tensors: Record<string, Tensor>,
  options: WriteSafetensorsOptions = {},
): Uint8Array<ArrayBuffer> {
  checkOptions(WRITE, options, ['metadata']);
  const { metadata } = options;
  if (metadata !== undefined) {
    if (!isMetadata(metadata)) refuseValue(WRITE, 'metadata', metadata, 'an object of strings');
    for (const text of Object.entries(metadata).flat()) checkEncodable(WRITE, text);
  }

  return reportAs(WRITE, () => {
    const entries = checkTensors(WRITE, tensors, 'safetensors', SUBSTITUTES);
    if (Object.hasOwn(tensors, METADATA)) {
      refuse(WRITE, `the format reserves the name '${METADATA}'; use the option 'metadata'`);
    }
    entries.sort(([a], [b]) => (a < b ? -1 : 1));
    const inOrder = [...TYPE_NAMES.keys()].flatMap((dtype) =>
      entries.filter(([, tensor]) => tensor.dtype === dtype),
    );
    const header = writeHeader(inOrder, metadata);
    return assemble(
      header,
      inOrder.map(([, tensor]) => tensor),
    );
  });
}
