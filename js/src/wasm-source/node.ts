import type { LoadWasm } from './loader.ts';
import { read } from './read.ts';

export { countCores } from './cores.ts';
export { remedyForOwnFile } from './read.ts';

export const loadWasm: LoadWasm = async (location, relaxed) =>
  read(
    location ??
      (relaxed
        ? new URL('./oplane-relaxed.wasm', import.meta.url)
        : new URL('./oplane.wasm', import.meta.url)),
  );
