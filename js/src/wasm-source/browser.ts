/** Fetches the module. Bundlers recognise this form of URL and ship the file it names. */
export function loadWasm(location?: string | URL): Promise<BufferSource | Response> {
  return fetch(location ?? new URL('./oplane.wasm', import.meta.url));
}

export const countCores = async (): Promise<number> =>
  globalThis.navigator?.hardwareConcurrency ?? 1;
