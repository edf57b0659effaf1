import type { Runtime, Tensor } from 'oplane';
import { readNpy, readNpz, readSafetensors } from 'oplane/io';
import { isWav, readWav } from '../../../js/examples/wav.mjs';
import { formatBytes } from '../shared/format.ts';
import type { Audio } from './audio.ts';

/** What a file or a sample holds. A tensor that could not be read throws when it is looked up. */
export type Content =
  { image: ImageBitmap } | { audio: Audio } | { tensors: Record<string, Tensor> };

const LARGEST_FILE = 512 * 2 ** 20;
const EXPECTED = 'an image that this browser can decode, or a WAV, .npy, .npz or .safetensors file';

/** Goes by the first bytes, since files are often misnamed. */
export async function readContent(op: Runtime, file: File): Promise<Content> {
  if (file.size === 0) throw new Error('it is empty');
  if (file.size > LARGEST_FILE) {
    const [size, limit] = [file.size, LARGEST_FILE].map(formatBytes);
    throw new Error(`it has ${size}, and this page opens files of up to ${limit}`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const head = String.fromCharCode(...bytes.subarray(0, 9));
  if (isWav(bytes)) return { audio: readWav(bytes) };
  if (head.startsWith('\x93NUMPY')) return { tensors: { [file.name]: readNpy(op, bytes) } };
  if (head.startsWith('PK')) return { tensors: readNpz(op, bytes) };
  // No signature, but the 64-bit length of a JSON header, and then that header.
  if (head.endsWith('\0\0\0\0{')) return { tensors: readSafetensors(op, bytes) };
  try {
    return { image: await createImageBitmap(file) };
  } catch {
    throw new Error(`expected ${EXPECTED}`);
  }
}
