// Reads and writes uncompressed WAV files.

/**
 * @typedef {object} Audio
 * @property {Float32Array} samples Channels interleaved; full scale is ±1.
 * @property {number} channels
 * @property {number} sampleRate
 */

const PCM = 1;
const FLOAT = 3;
const EXTENSIBLE = 0xfffe;

// A program that writes to a pipe cannot know the data's length, and puts a huge one instead.
const UNKNOWN_LENGTH = 0x7fff0000;

/** How to read one sample, by encoding and bytes per sample. */
const DECODERS = {
  [PCM]: {
    1: (view, at) => (view.getUint8(at) - 128) / 2 ** 7,
    2: (view, at) => view.getInt16(at, true) / 2 ** 15,
    3: (view, at) => (view.getInt8(at + 2) * 2 ** 16 + view.getUint16(at, true)) / 2 ** 23,
    4: (view, at) => view.getInt32(at, true) / 2 ** 31,
    8: (view, at) => Number(view.getBigInt64(at, true)) / 2 ** 63,
  },
  [FLOAT]: {
    4: (view, at) => view.getFloat32(at, true),
    8: (view, at) => view.getFloat64(at, true),
  },
};

const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const tagAt = (bytes, at) => String.fromCharCode(...bytes.subarray(at, at + 4));

/** Whether the bytes begin as a WAV file does. */
export function isWav(bytes) {
  return ['RIFF', 'RF64', 'RIFX'].includes(tagAt(bytes, 0)) && tagAt(bytes, 8) === 'WAVE';
}

/** The content of the first chunk with this tag. */
function findChunk(bytes, tag) {
  const view = viewOf(bytes);
  for (let start = 20; start <= bytes.length;) {
    let size = view.getUint32(start - 4, true);
    if (tagAt(bytes, start - 8) !== tag) {
      start += size + (size % 2) + 8; // Chunks are padded to an even size.
      continue;
    }
    const left = bytes.length - start;
    if (tag === 'data' && tagAt(bytes, 0) === 'RF64') {
      size = Number(viewOf(findChunk(bytes, 'ds64')).getBigUint64(8, true)) || left;
    } else if (size >= UNKNOWN_LENGTH || (size === 0 && view.getUint32(4, true) < start)) {
      size = left;
    }
    if (size > left) {
      throw new Error(`the file is cut short: its '${tag}' chunk has ${left} of ${size} bytes`);
    }
    return bytes.subarray(start, start + size);
  }
  throw new Error(`the file has no '${tag}' chunk`);
}

function parseFormat(chunk) {
  const view = viewOf(chunk);
  const extensible = chunk.length >= 2 && view.getUint16(0, true) === EXTENSIBLE;
  if (chunk.length < (extensible ? 26 : 16)) throw new Error("the 'fmt ' chunk is too short");
  const encoding = view.getUint16(extensible ? 24 : 0, true);
  const channels = view.getUint16(2, true);
  if (channels === 0) throw new Error('the file has no channels');
  // From the size of a frame, since a sample may be stored wider than its stated bits.
  const width = view.getUint16(12, true) / channels;
  const bits = (extensible && view.getUint16(18, true)) || view.getUint16(14, true);
  if (!DECODERS[encoding]?.[width]) {
    throw new Error(
      `WAV encoding ${encoding} with ${bits} bits is not supported; ` +
        'save the file as integer or floating-point PCM',
    );
  }
  const storedBits = view.getUint16(14, true);
  if (storedBits > 8 * width || (encoding === FLOAT && storedBits !== 8 * width)) {
    throw new Error(
      `the header disagrees with itself: ${storedBits}-bit samples in ${width}-byte slots`,
    );
  }
  return { encoding, extensible, channels, sampleRate: view.getUint32(4, true), width, bits };
}

/**
 * How many of the first bytes of each slot to decode. The standard puts a narrow sample at the top
 * of its slot, over zeros, so that the whole slot can be decoded. `arecord -f S24_LE` puts it at the
 * bottom, under zeros or its sign. Only the samples show which was done.
 */
function bytesToDecode({ encoding, extensible, width, bits }, data) {
  const used = Math.ceil(bits / 8);
  if (encoding !== PCM || used === 0 || used >= width) return width;

  let fitsTop = true;
  let fitsBottom = bits > 8 && bits === 8 * used && used in DECODERS[PCM];
  for (let at = 0; at + width <= data.length; at += width) {
    const sign = data[at + used - 1] < 0x80 ? 0 : 0xff;
    for (let spare = 0; spare < width - used; spare++) {
      const above = data[at + used + spare];
      fitsTop &&= data[at + spare] === 0;
      fitsBottom &&= above === 0 || above === sign;
    }
  }
  // An extensible header is the standard's way to say this, and a plain one is arecord's.
  if (extensible ? fitsTop || !fitsBottom : fitsTop && !fitsBottom) return width;
  if (fitsBottom && !extensible) return used;
  throw new Error(
    `it is unclear where the ${bits}-bit samples lie in their ${width}-byte slots; ` +
      'save the file without padding, as arecord -f S24_3LE does',
  );
}

/**
 * Decodes integer PCM of 8 to 64 bits, or floats of 32 or 64.
 * @param {Uint8Array} bytes
 * @returns {Audio}
 */
export function readWav(bytes) {
  if (!isWav(bytes)) throw new Error('this is not a WAV file');
  if (tagAt(bytes, 0) === 'RIFX') throw new Error('big-endian WAV is not supported');
  const format = parseFormat(findChunk(bytes, 'fmt '));
  const { encoding, channels, sampleRate, width } = format;
  const data = findChunk(bytes, 'data');
  const decode = DECODERS[encoding][bytesToDecode(format, data)];
  const view = viewOf(data);
  const samples = new Float32Array(Math.floor(data.length / (width * channels)) * channels);
  for (let i = 0; i < samples.length; i++) samples[i] = decode(view, i * width);
  return { samples, channels, sampleRate };
}

/**
 * Encodes as 16-bit PCM.
 * @param {Audio} audio
 */
export function writeWav({ samples, channels, sampleRate }) {
  const header = 44;
  const bytes = new Uint8Array(header + 2 * samples.length);
  const view = viewOf(bytes);
  const writeTag = (at, text) => bytes.set(new TextEncoder().encode(text), at);

  writeTag(0, 'RIFF');
  view.setUint32(4, bytes.length - 8, true);
  writeTag(8, 'WAVEfmt ');
  view.setUint32(16, 16, true);
  view.setUint16(20, PCM, true);
  view.setUint16(22, channels, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, 2 * channels * sampleRate, true);
  view.setUint16(32, 2 * channels, true);
  view.setUint16(34, 16, true);
  writeTag(36, 'data');
  view.setUint32(40, bytes.length - header, true);
  samples.forEach((sample, i) => {
    const level = Math.max(-32768, Math.min(32767, Math.round(sample * 32768)));
    view.setInt16(header + 2 * i, level, true);
  });
  return bytes;
}
