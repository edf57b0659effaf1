import { readFile } from 'node:fs/promises';

/** Reads the module that lies beside the ES module bundle. */
export function loadWasm(): Promise<BufferSource | Response> {
  return readFile(new URL('./oplane.wasm', import.meta.url));
}
