/** Fetches the module. Bundlers recognise this form of URL and ship the file it names. */
export function loadWasm(): Promise<BufferSource | Response> {
  return fetch(new URL('./oplane.wasm', import.meta.url));
}
