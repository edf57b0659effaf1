import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

/** Reads a path or a URL in Node, whose `fetch` does not read files. */
export function read(location: string | URL): Promise<BufferSource | Response> {
  const text = String(location);
  if (/^(https?|data|blob):/.test(text)) return fetch(text);
  return readFile(text.startsWith('file:') ? fileURLToPath(text) : text);
}
