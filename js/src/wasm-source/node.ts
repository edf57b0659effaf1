import { read } from './read.ts';

export { countCores } from './cores.ts';
export { remedyForOwnFile } from './read.ts';

export async function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? new URL('./oplane.wasm', import.meta.url));
}
