import { read } from './read.ts';

export { countCores } from './cores.ts';

export function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? new URL('./oplane.wasm', import.meta.url));
}
