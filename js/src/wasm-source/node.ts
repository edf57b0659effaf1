import { read } from './read.ts';

export { availableParallelism as countCores } from 'node:os';

export function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? new URL('./oplane.wasm', import.meta.url));
}
