/** Reads a path or a URL in Node, whose `fetch` does not read files. */
export async function read(location: string | URL): Promise<BufferSource | Response> {
  const text = String(location);
  if (/^(https?|data|blob):/.test(text)) return fetch(text);
  // Importing node:fs also loads its streams and promises, which takes far longer than this read.
  const { readFileSync } = process.getBuiltinModule?.('node:fs') ?? (await import('node:fs'));
  return readFileSync(text.startsWith('file:') ? new URL(text) : text);
}
