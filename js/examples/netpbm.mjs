// Reads grey and colour images in the Netpbm formats: PGM, PPM and PAM.

const GAP = String.raw`(?:\s|#.*[\r\n])+`;
const PNM_HEADER = new RegExp(String.raw`^P([2356])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);
const PAM_HEADER = /^P7\s[^]*?^ENDHDR\r?\n/m;
const LONGEST_HEADER = 4096;

function parseHeader(text) {
  const pnm = text.match(PNM_HEADER);
  if (pnm) {
    const [kind, width, height, brightest] = pnm.slice(1).map(Number);
    const depth = kind === 3 || kind === 6 ? 3 : 1;
    return { length: pnm[0].length, height, width, depth, brightest, isText: kind <= 3 };
  }
  const pam = text.startsWith('P7') && text.match(PAM_HEADER);
  if (!pam) throw new Error('not a PGM, PPM or PAM image');
  const field = (name) => Number(pam[0].match(new RegExp(String.raw`^${name}\s+(\d+)`, 'm'))?.[1]);
  const [height, width, depth, brightest] = ['HEIGHT', 'WIDTH', 'DEPTH', 'MAXVAL'].map(field);
  return { length: pam[0].length, height, width, depth, brightest };
}

/** The samples after the header: `count` of them, unless the file is cut short. */
function readSamples(file, { length, brightest, isText }, count) {
  if (isText) {
    const words = file.toString('latin1', length).replace(/#.*/g, '').match(/\S+/g) ?? [];
    return words.slice(0, count).map(Number);
  }
  const width = brightest > 255 ? 2 : 1;
  // The header should end with one white space, but some end with a longer line break, as CR LF.
  const lineEnd = /^[ \t\r]*\n/.exec(file.toString('latin1', length - 1, LONGEST_HEADER))?.[0];
  const nextLine = length - 1 + (lineEnd?.length ?? 1);
  const start = nextLine + count * width <= file.length ? nextLine : length;
  const bytes = file.subarray(start, start + count * width);
  if (width === 1) return bytes;
  return new Uint16Array(bytes.length >> 1).map((_, i) => bytes.readUInt16BE(2 * i));
}

/** A file's pixels as RGB `bytes`, and their `shape`: [height, width, 3]. Alpha is dropped. */
export function readNetpbm(file) {
  const header = parseHeader(file.toString('latin1', 0, LONGEST_HEADER));
  const { height, width, depth, brightest } = header;
  if (!(depth >= 1 && depth <= 4 && brightest >= 1 && brightest < 2 ** 16)) {
    throw new Error(`${depth} channels of up to ${brightest}; expected 1 to 4, of up to 65535`);
  }
  const count = height * width * depth;
  const samples = readSamples(file, header, count);
  if (count === 0 || samples.length !== count) {
    throw new Error(`${samples.length} samples do not make a ${width} × ${height} image`);
  }
  const stray = samples.findIndex((sample) => !(sample >= 0 && sample <= brightest));
  if (stray >= 0) throw new Error(`sample ${stray} is not a number from 0 to ${brightest}`);

  const bytes = new Uint8Array(height * width * 3).map((_, i) => {
    const sample = samples[Math.floor(i / 3) * depth + (depth < 3 ? 0 : i % 3)];
    return Math.round((255 * sample) / brightest);
  });
  return { bytes, shape: [height, width, 3] };
}
