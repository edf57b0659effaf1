// For a program that is bundled for Node. Its bundler moves scripts and leaves other files behind,
// so the module travels inside the script.
import base64 from '#wasm';
import { read } from './read.ts';

export { countCores } from './cores.ts';
export { remedyForOwnFile } from './read.ts';

export async function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return location === undefined ? Buffer.from(base64, 'base64') : read(location);
}
