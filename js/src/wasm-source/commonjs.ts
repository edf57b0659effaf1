import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Reads the module that lies beside the CommonJS bundle. */
export function loadWasm(): Promise<BufferSource | Response> {
  return readFile(join(__dirname, 'oplane.wasm'));
}
