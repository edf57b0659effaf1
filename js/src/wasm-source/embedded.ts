// For a program that is bundled for Node. Its bundler moves scripts and leaves other files behind,
// so the module travels inside the script.
import base64 from '#wasm';
import type { LoadWasm } from './loader.ts';
import { read } from './read.ts';

export { countCores } from './cores.ts';
export { remedyForOwnFile } from './read.ts';

export const loaderOf =
  (kind: 'plain' | 'threaded'): LoadWasm =>
  async (location, relaxed) => {
    if (location !== undefined) return read(location);
    return Buffer.from(relaxed ? (await import('#relaxed'))[kind] : base64, 'base64');
  };

export const loadWasm: LoadWasm = loaderOf('plain');
