// Reads 8-bit colour images in the binary PPM and PAM formats.

const GAP = String.raw`(?:\s|#.*\n)+`;
const PPM_HEADER = new RegExp(String.raw`^P6${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);
const PAM_HEADER = /^P7\n[^]*?^ENDHDR\n/m;
const LONGEST_HEADER = 4096;

function parseHeader(text) {
  const ppm = text.match(PPM_HEADER);
  if (ppm) return { length: ppm[0].length, fields: [ppm[2], ppm[1], 3, ppm[3]].map(Number) };
  const pam = text.startsWith('P7') && text.match(PAM_HEADER);
  if (!pam) throw new Error('not a binary PPM (P6) or PAM (P7) image');
  const field = (name) => Number(pam[0].match(new RegExp(String.raw`^${name}\s+(\d+)`, 'm'))?.[1]);
  return { length: pam[0].length, fields: ['HEIGHT', 'WIDTH', 'DEPTH', 'MAXVAL'].map(field) };
}

/** The `bytes` of a file's pixels, and their `shape`: [height, width, 3 or 4]. */
export function readNetpbm(file) {
  const { length, fields } = parseHeader(file.toString('latin1', 0, LONGEST_HEADER));
  const [height, width, depth, brightest] = fields;
  if (brightest !== 255 || (depth !== 3 && depth !== 4)) {
    throw new Error(`${depth} channels of up to ${brightest}; expected 3 or 4, of up to 255`);
  }
  const size = height * width * depth;
  const bytes = file.subarray(length, length + size);
  if (size === 0 || bytes.length !== size) {
    throw new Error(`${bytes.length} bytes of pixels do not make a ${width} × ${height} image`);
  }
  return { bytes, shape: [height, width, depth] };
}
