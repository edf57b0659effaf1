/** @module oplane/io */
export type { Bytes, ReadOptions } from './input.ts';
export { readNpy, writeNpy } from './npy.ts';
export { readNpz, type ReadNpzOptions, writeNpz, type WriteNpzOptions } from './npz.ts';
export {
  readSafetensors,
  readSafetensorsMetadata,
  writeSafetensors,
  type WriteSafetensorsOptions,
} from './safetensors.ts';
