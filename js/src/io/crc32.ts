// The checksum of zip members, eight bytes a step. fflate neither checks it nor exports its own.
import { viewOf } from './input.ts';

const POLYNOMIAL = 0xedb88320;

/** Entry `256 * k + b` is the remainder of the byte `b` followed by `k` zero bytes. */
const TABLE = /* @__PURE__ */ new Int32Array(8 * 256).map((_, entry) => {
  let remainder = entry & 255;
  for (let bits = 8 * (1 + (entry >> 8)); bits > 0; bits--) {
    remainder = (remainder >>> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
  }
  return remainder;
});

/** The checksum of `bytes`, following bytes whose checksum is `before`. */
export function crc32(bytes: Uint8Array, before: number): number {
  const { length } = bytes;
  const words = viewOf(bytes);
  let crc = ~before;
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    const low = words.getInt32(at, true) ^ crc;
    const high = words.getInt32(at + 4, true);
    crc =
      TABLE[0x700 | (low & 255)] ^
      TABLE[0x600 | ((low >>> 8) & 255)] ^
      TABLE[0x500 | ((low >>> 16) & 255)] ^
      TABLE[0x400 | (low >>> 24)] ^
      TABLE[0x300 | (high & 255)] ^
      TABLE[0x200 | ((high >>> 8) & 255)] ^
      TABLE[0x100 | ((high >>> 16) & 255)] ^
      TABLE[high >>> 24];
  }
  for (; at < length; at++) crc = (crc >>> 8) ^ TABLE[(crc ^ bytes[at]) & 255];
  return ~crc >>> 0;
}
