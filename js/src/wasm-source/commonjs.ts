import { join } from 'node:path';
import { read } from './read.ts';

/** Reads the module, which by default lies beside the CommonJS bundle. */
export function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? join(__dirname, 'oplane.wasm'));
}
