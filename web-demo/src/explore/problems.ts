// Why a file cannot be shown and what to do about it, in words that follow "Cannot open x: ".
import { OplaneError } from 'oplane';

/** An error whose message is already in such words. */
export class Refusal extends Error {}

const FETCH_AGAIN = 'Download or save it again';
const SAVE_TENSORS = 'Save its arrays as .npz or .safetensors';

const brokenImage = (format: string) =>
  `it is a ${format} image that is cut short, damaged, or too large for this browser. ${FETCH_AGAIN}`;

const BY_FIRST_BYTES: [RegExp, string][] = [
  [/^$/, `it is empty. ${FETCH_AGAIN}`],
  [/^\x89PNG/, brokenImage('PNG')],
  [/^\xff\xd8\xff/, brokenImage('JPEG')],
  [/^GIF8/, brokenImage('GIF')],
  [/^RIFF.{4}WEBP/s, brokenImage('WebP')],
  [/^BM.{4}\0{4}/s, brokenImage('BMP')],
  [
    /^version https:\/\/git-lfs/,
    'it is a Git LFS pointer, which only stands for the file. Fetch that with "git lfs pull"',
  ],
  [
    /^(II\*\0|MM\0\*|.{4}ftyp(hei|mif|avif))|<svg/s,
    'this browser cannot decode its kind of image here. Export it as PNG or JPEG',
  ],
  [
    /^(ID3|\xff[\xe0-\xfb]|fLaC|OggS|FORM|.{4}ftyp)/s,
    'it is audio or video, but not WAV. Convert it to a WAV file',
  ],
  [
    /^\s*<(!doctype|html)/i,
    'it is a web page, which a failed download often leaves. Download the file itself',
  ],
  [/^[^ -~]\x8b/, 'it is compressed with gzip. Unpack it first'],
  [/^\x80[^ -~]/, `it is a Python pickle, which only Python reads. ${SAVE_TENSORS}`],
  [/^\x89HDF/, `it is an HDF5 file. ${SAVE_TENSORS}`],
  [/^GGUF/, `it is a GGUF model. ${SAVE_TENSORS}`],
];

/** For a file that no reader took. `head` has a character for each of its first bytes. */
export const diagnose = (head: string): string =>
  BY_FIRST_BYTES.find(([pattern]) => pattern.test(head))?.[1] ??
  'this page does not know its format. Choose an image, or a WAV, .npy, .npz or .safetensors file';

/** Without the codes, functions and options that only a programmer could act on. */
export function explain(error: unknown): string {
  const { name, message } = error as Error;
  if (error instanceof Refusal) return message;
  const code = error instanceof OplaneError ? error.code : undefined;
  if (code === 'OUT_OF_MEMORY' || name === 'RangeError') {
    return 'it needs more memory than this page can get. Choose something smaller, or save a part of it';
  }
  if (name === 'NotFoundError' || name === 'NotReadableError') {
    return 'it is a folder, or it was changed or moved after it was chosen. Open the file again';
  }
  const cause = code ? message.replace(/^\w+: /, '') : message;
  if (/truncated|damaged|cut short/.test(cause)) return `${cause}. ${FETCH_AGAIN}`;
  return cause.includes('; save ') ? cause : `${cause}. Save it anew, or choose another file`;
}
