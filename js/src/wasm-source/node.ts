import { read } from './read.ts';

/** Reads the module, which by default lies beside the ES module bundle. */
export function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? new URL('./oplane.wasm', import.meta.url));
}
