import type { Runtime } from 'oplane';
import { listNpz, openSafetensors, readNpy, readNpz } from 'oplane/io';
import { isWav, readWav } from '../../../js/examples/wav.mjs';
import { formatBytes } from '../shared/format.ts';
import { type Archive, archiveOf } from './archive.ts';
import { diagnose, Refusal } from './problems.ts';
import type { Audio } from './scenes/audio.ts';

/** What a file or a sample holds. */
export type Content = { image: ImageBitmap } | { audio: Audio } | { archive: Archive };

const LARGEST_FILE = 2 ** 30;
const HEAD_BYTES = 64;

async function readWhole(file: File): Promise<Uint8Array> {
  if (file.size <= LARGEST_FILE) return new Uint8Array(await file.arrayBuffer());
  const [size, limit] = [file.size, LARGEST_FILE].map(formatBytes);
  throw new Refusal(
    `it has ${size}, and this page opens such files of up to ${limit}. ` +
      'Save a part of it, or save tensors as safetensors, which may have any size',
  );
}

function openNpz(op: Runtime, bytes: Uint8Array): Archive {
  const entries = listNpz(bytes);
  if (entries.some(({ name }) => name.endsWith('/data.pkl'))) {
    throw new Refusal(
      'it is a PyTorch checkpoint, which only Python reads. Save it as safetensors',
    );
  }
  // One member is unpacked, straight into the heap, whose limit bounds it.
  const read = (name: string) => readNpz(op, bytes, { names: [name], maxBytes: Infinity })[name];
  return { entries, read };
}

/** Goes by the first bytes, since files are often misnamed. */
export async function readContent(op: Runtime, file: File): Promise<Content> {
  const start = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  const head = String.fromCharCode(...start);
  if (isWav(start)) return { audio: readWav(await readWhole(file)) };
  if (head.startsWith('\x93NUMPY')) {
    return { archive: archiveOf({ [file.name]: readNpy(op, await readWhole(file)) }) };
  }
  if (/^PK[^ -~]{2}/.test(head)) return { archive: openNpz(op, await readWhole(file)) };
  // No signature, but the 64-bit length of a JSON header, and then that header.
  if (head.startsWith('\0\0\0\0{', 4)) return { archive: await openSafetensors(op, file) };
  try {
    return { image: await createImageBitmap(file) };
  } catch {
    throw new Refusal(diagnose(head));
  }
}
