import { fetchFile } from './fetch.ts';

/** Fetches the module. Bundlers recognise this form of URL and ship the file it names. */
export async function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return fetchFile(location ?? new URL('./oplane.wasm', import.meta.url));
}

export const countCores = async (): Promise<number> =>
  globalThis.navigator?.hardwareConcurrency ?? 1;

export const remedyForOwnFile = (remedy: string): string => remedy;
