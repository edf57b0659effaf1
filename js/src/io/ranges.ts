// Parts of a file that is not in memory.
import { refuseValue } from '../checks.ts';
import { badFile } from './input.ts';

/** What is needed of a `Blob` or a `File`. */
export interface BlobLike {
  readonly size: number;
  slice(start: number, end: number): { size: number; arrayBuffer(): Promise<ArrayBuffer> };
  /** Used only for the parts of a large file that Node's `slice` cannot reach. */
  stream?(): unknown;
}

/** What is needed of the `FileHandle` that Node's `fs.promises.open` gives. */
export interface FileHandleLike {
  stat(): Promise<{ size: number }>;
  read(
    buffer: Uint8Array,
    offset: number,
    length: number,
    position: number,
  ): Promise<{ bytesRead: number }>;
}

/** @internal */
export interface RangedFile {
  /** The file's size, given what it should be. */
  size(expected: number): Promise<number>;
  /** The bytes from `start` to `end` or the file's end. A piece lasts until the next is asked for. */
  pieces(start: number, end: number): AsyncIterable<Uint8Array>;
}

const PIECE_BYTES = 2 ** 24;
const QUICKLY_STREAMED = 2 ** 27;

function rangesOfHandle(handle: FileHandleLike): RangedFile {
  return {
    size: async () => (await handle.stat().catch(readFailed)).size,
    async *pieces(start, end) {
      const buffer = new Uint8Array(Math.min(end - start, PIECE_BYTES));
      for (let at = start; at < end;) {
        const { bytesRead } = await handle.read(buffer, 0, Math.min(end - at, buffer.length), at);
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
        at += bytesRead;
      }
    },
  };
}

async function* sliced(blob: BlobLike, start: number, end: number) {
  for (let at = start; at < end; at += PIECE_BYTES) {
    yield new Uint8Array(await blob.slice(at, Math.min(at + PIECE_BYTES, end)).arrayBuffer());
  }
}

async function* streamed(stream: ReadableStream<Uint8Array>, start: number, end: number) {
  const reader = stream.getReader();
  try {
    for (let at = 0; at < end;) {
      const { done, value } = await reader.read();
      if (done) return;
      if (at + value.length > start) yield value.subarray(Math.max(start - at, 0), end - at);
      at += value.length;
    }
  } finally {
    await reader.cancel();
  }
}

/**
 * Node keeps a Blob's size and offsets in 32 bits (nodejs/node#52585). For a larger file, `size` is
 * the remainder by 4 GiB, and only the stream goes on past it. Early versions also take offsets as
 * signed: a slice across 2 GiB is then empty, and one beyond that aborts the process.
 */
function rangesOfBlob(blob: BlobLike): RangedFile {
  const SIGNED_END = 2 ** 31 - 1;
  const isSigned = blob.size > SIGNED_END && blob.slice(SIGNED_END, SIGNED_END + 1).size === 0;
  const reach = isSigned ? SIGNED_END : blob.size;
  const file: RangedFile = {
    async size(expected) {
      if (expected === blob.size || expected % 2 ** 32 !== blob.size) return blob.size;
      // Where that is slow to confirm, a missing end shows only when it is read.
      if (blob.size > QUICKLY_STREAMED) return expected;
      const goesOn = await readRange(file, blob.size, blob.size + 1, () => {});
      return goesOn ? expected : blob.size;
    },
    pieces: (start, end) =>
      end > reach && start < end && blob.stream
        ? streamed(blob.stream() as ReadableStream<Uint8Array>, start, end)
        : sliced(blob, start, Math.min(end, reach)),
  };
  return file;
}

/** @internal */
export function rangesOf(caller: string, source: BlobLike | FileHandleLike): RangedFile {
  const { size, slice, stat, read } = Object(source);
  if (typeof size === 'number' && slice) return rangesOfBlob(source as BlobLike);
  if (stat && read) return rangesOfHandle(source as FileHandleLike);
  refuseValue(caller, 'blob', source, "a Blob, a File, or Node's FileHandle");
}

function readFailed(cause: unknown): never {
  badFile(`the file could not be read; was it changed, moved or closed? (${cause})`, cause);
}

/** @internal Gives `use` each piece of a range and its offset there. Returns the bytes that came. */
export async function readRange(
  file: RangedFile,
  start: number,
  end: number,
  use: (piece: Uint8Array, at: number) => void,
): Promise<number> {
  const pieces = file.pieces(start, end)[Symbol.asyncIterator]();
  let at = 0;
  try {
    for (;;) {
      const { done, value } = await pieces.next().catch(readFailed);
      if (done) return at;
      use(value, at);
      at += value.length;
    }
  } finally {
    await pieces.return?.();
  }
}
