import { join } from 'node:path';
import { read } from './read.ts';

export { countCores } from './cores.ts';
export { remedyForOwnFile } from './read.ts';

/** A file beside the CommonJS bundle. */
export const locate = (file: string): string => join(__dirname, file);

export async function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? locate('oplane.wasm'));
}
