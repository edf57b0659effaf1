// The cases of reference.py and odd_members.py, whose bytes are in base64.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as io from 'oplane/io';
import { fromTransferable } from 'oplane/interop';

export const decode = (base64) => Uint8Array.from(Buffer.from(base64, 'base64'));
export const encode = ({ buffer, byteOffset, byteLength }) =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

const readFixture = (name) =>
  JSON.parse(gunzipSync(readFileSync(new URL(`fixtures/${name}.json.gz`, import.meta.url))));
export const readCases = () => readFixture('files');
export const readOddCases = () => readFixture('odd-members');

/** Each format's calls, on tensors by name. The one tensor of an .npy file is named ''. */
export const FORMATS = {
  npy: { read: (op, file) => ({ '': io.readNpy(op, file) }), write: (all) => io.writeNpy(all['']) },
  npz: { read: io.readNpz, write: io.writeNpz, list: io.listNpz },
  safetensors: { read: io.readSafetensors, write: io.writeSafetensors, list: io.listSafetensors },
};

export const describeAll = (tensors) =>
  new Map(
    Object.entries(tensors).map(([name, t]) => [
      name,
      { dtype: t.dtype, shape: [...t.shape], data: encode(t.toTypedArray()) },
    ]),
  );

/** The file for a case's arrays, each of which first goes through `rearrange`. */
export function writeCase(op, { kind, arrays, options }, rearrange = (tensor) => tensor) {
  const upload = ({ dtype, shape, data }) =>
    rearrange(fromTransferable(op, { dtype, shape, buffer: decode(data).buffer }));
  return op.scope(() => {
    const tensors = Object.fromEntries(arrays.map(([name, array]) => [name, upload(array)]));
    return FORMATS[kind].write(tensors, options);
  });
}
