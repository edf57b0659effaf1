import { read } from './read.ts';

export { availableParallelism as countCores } from 'node:os';

/** A file beside the ES module bundle. */
export const locate = (file: string): string | URL => new URL(file, import.meta.url);

export function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return read(location ?? new URL('./oplane.wasm', import.meta.url));
}
