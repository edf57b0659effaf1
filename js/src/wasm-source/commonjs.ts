import { join } from 'node:path';
import type { LoadWasm } from './loader.ts';
import { read } from './read.ts';

export { countCores } from './cores.ts';
export { remedyForOwnFile } from './read.ts';

/** A file beside the CommonJS bundle. */
export const locate = (file: string): string => join(__dirname, file);

export const loadWasm: LoadWasm = async (location, relaxed) =>
  read(location ?? locate(relaxed ? 'oplane-relaxed.wasm' : 'oplane.wasm'));
