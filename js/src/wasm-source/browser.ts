import { fetchFile } from './fetch.ts';
import type { LoadWasm } from './loader.ts';

/** Fetches the module. Bundlers recognise this form of URL and ship the file it names. */
export const loadWasm: LoadWasm = async (location, relaxed) =>
  fetchFile(
    location ??
      (relaxed
        ? new URL('./oplane-relaxed.wasm', import.meta.url)
        : new URL('./oplane.wasm', import.meta.url)),
  );

export const countCores = async (): Promise<number> =>
  globalThis.navigator?.hardwareConcurrency ?? 1;

export const remedyForOwnFile = (remedy: string): string => remedy;
