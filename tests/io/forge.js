// Files that no library would write.
import { deflateRawSync, gzipSync } from 'node:zlib';

/** Little-endian integers, each given as [bytes, value]. */
function integers(...fields) {
  const bytesOf = ([width, value]) =>
    Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, width);
  return Buffer.concat(fields.map(bytesOf));
}

export const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

export function npy(dict, data = [], version = 1) {
  const length = integers([version === 1 ? 2 : 4, dict.length]);
  return join([0x93], 'NUMPY', [version, 0], length, dict, data);
}

export const dict = (descr, shape) =>
  `{'descr': '${descr}', 'fortran_order': False, 'shape': ${shape}}`;

export function safetensors(header, data = []) {
  const json = Buffer.from(header.constructor === Object ? JSON.stringify(header) : header);
  return join(integers([8, json.length]), json, data);
}

/** An archive of `{ name, data }`. A member's other properties replace the truth about it. */
export function zip(...members) {
  const [bodies, entries] = [[], []];
  let at = 0;
  for (const { name, data, method = 0, flags = 0, ...lies } of members) {
    const {
      packed = method === 8 ? deflateRawSync(data) : data,
      packedSize = packed.length,
      size = data.length,
      crc = gzipSync(data).subarray(-8).readUInt32LE(),
      offset = at,
    } = lies;
    const version = integers([2, 20]);
    const common = join(
      version,
      integers([2, flags], [2, method], [4, 0], [4, crc], [4, packedSize], [4, size]),
      integers([2, Buffer.from(name).length], [2, 0]),
    );
    bodies.push(join('PK\x03\x04', common, name, packed));
    entries.push(
      join('PK\x01\x02', version, common, Buffer.alloc(10), integers([4, offset]), name),
    );
    at += bodies.at(-1).length;
  }
  const directory = join(...entries);
  const count = [2, members.length];
  const end = integers([4, 0], count, count, [4, directory.length], [4, at], [2, 0]);
  return join(...bodies, directory, 'PK\x05\x06', end);
}
