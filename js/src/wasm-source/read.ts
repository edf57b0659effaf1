/** Reads a path or a URL in Node, whose `fetch` does not read files. */
export async function read(location: string | URL): Promise<BufferSource | Response> {
  const text = String(location);
  if (/^(https?|data|blob):/.test(text)) {
    // Node's own error says only "fetch failed".
    return fetch(text).catch((error) => Promise.reject(error.cause?.message ? error.cause : error));
  }
  // Importing node:fs also loads its streams and promises, which takes far longer than this read.
  const { readFileSync } = process.getBuiltinModule?.('node:fs') ?? (await import('node:fs'));
  return readFileSync(text.startsWith('file:') ? new URL(text) : text);
}

/** What to do when a file of the package is not beside its script, given the general `remedy`. */
export const remedyForOwnFile = (remedy: string): string =>
  `if this program is bundled, mark the package 'oplane' as external; otherwise ${remedy}`;
