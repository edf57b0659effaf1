/** @module oplane/io */
export type { Bytes } from './input.ts';
export type { FileEntry, ReadOptions } from './members.ts';
export { readNpy, writeNpy } from './npy.ts';
export { listNpz, readNpz, type ReadNpzOptions, writeNpz, type WriteNpzOptions } from './npz.ts';
export { openSafetensors, type SafetensorsFile } from './open-safetensors.ts';
export type { BlobLike, FileHandleLike } from './ranges.ts';
export {
  listSafetensors,
  readSafetensors,
  readSafetensorsMetadata,
  writeSafetensors,
  type WriteSafetensorsOptions,
} from './safetensors.ts';
