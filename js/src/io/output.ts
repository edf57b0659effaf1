// What the writers share.
import { isRecord, refuse, refuseValue } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { byteSize, checkDType, checkTensor, type Substitutes, withBytes } from '../exchange.ts';
import type { Tensor } from '../tensor.ts';

export const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);

export function checkEncodable(caller: string, text: string): void {
  if (!/\p{Surrogate}/u.test(text)) return;
  refuse(caller, `${JSON.stringify(text)} has half a surrogate pair; expected valid Unicode`);
}

/** The entries of `tensors`, all of which `format` can hold. */
export function checkTensors(
  caller: string,
  tensors: Record<string, Tensor>,
  format: string,
  substitutes: Substitutes,
): [string, Tensor][] {
  if (!isRecord(tensors)) refuseValue(caller, 'tensors', tensors, 'an object of tensors by name');
  const entries = Object.entries(tensors);
  for (const [name, tensor] of entries) {
    checkEncodable(caller, name);
    checkTensor(caller, name, tensor);
    checkDType(caller, name, tensor, format, substitutes);
  }
  return entries;
}

/** Runs `make`, which allocates a file in JavaScript's memory. */
export function allocating<T>(make: () => T): T {
  try {
    return make();
  } catch (cause) {
    if ((cause as Error).name !== 'RangeError') throw cause;
    throw new OplaneError('OUT_OF_MEMORY', 'the file does not fit in one Uint8Array', { cause });
  }
}

/** A file of `header` followed by the elements of each tensor. */
export function assemble(header: Uint8Array, tensors: Tensor[]): Uint8Array<ArrayBuffer> {
  const size = tensors.reduce((sum, t) => sum + byteSize(t.dtype, t.shape), header.length);
  const file = allocating(() => new Uint8Array(size));
  file.set(header);
  let at = header.length;
  for (const tensor of tensors) {
    withBytes(tensor, (bytes) => {
      file.set(bytes, at);
      at += bytes.length;
    });
  }
  return file;
}
