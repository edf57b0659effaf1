import { checkDType, checkTensor, reportAs } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { type Bytes, loadTensor, readable, readFile } from './input.ts';
import { NUMPY_SUBSTITUTES, readHeader, writeHeader } from './npy-header.ts';
import { assemble } from './output.ts';

/** Reads what `numpy.save` wrote. An array in Fortran order keeps its column-major strides. */
export function readNpy(op: Runtime, bytes: Bytes): Tensor {
  return readFile('readNpy', op, bytes, (file) => {
    let at = 0;
    const format = readHeader('the file', file.length, (count) => file.subarray(at, (at += count)));
    return loadTensor(op, readable(format), (target) => target.set(file.subarray(at)));
  });
}

/** @internal */
export const encodeNpy = (tensor: Tensor): Uint8Array<ArrayBuffer> =>
  assemble(writeHeader(tensor.dtype, tensor.shape), [tensor]);

/** A file for `numpy.load`. NumPy has no bfloat16 or complex32. */
export function writeNpy(tensor: Tensor): Uint8Array<ArrayBuffer> {
  return reportAs('writeNpy', () => {
    checkTensor('writeNpy', 'tensor', tensor);
    checkDType('writeNpy', 'tensor', tensor, 'NumPy', NUMPY_SUBSTITUTES);
    return encodeNpy(tensor);
  });
}
