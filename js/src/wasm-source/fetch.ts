// A browser gives one and the same error for every request that fails. These tell the causes apart.

/** Runs `attempt`. If it fails, and the page's policy objects by `directive`, the error says so. */
export async function watchingPolicy<T>(directive: string, attempt: () => Promise<T>): Promise<T> {
  let blocked: string | undefined;
  const note = ({ disposition, effectiveDirective, blockedURI }: SecurityPolicyViolationEvent) => {
    if (disposition === 'enforce' && effectiveDirective === directive) blocked = blockedURI;
  };
  globalThis.addEventListener?.('securitypolicyviolation', note);
  try {
    return await attempt();
  } catch (cause) {
    // The event comes in a task of its own.
    await new Promise((resolve) => setTimeout(resolve));
    if (!blocked) throw cause;
    throw new Error(`the Content Security Policy's ${directive} forbids ${blocked}`, { cause });
  } finally {
    globalThis.removeEventListener?.('securitypolicyviolation', note);
  }
}

export const fetchFile = (url: string | URL): Promise<Response> =>
  watchingPolicy('connect-src', () =>
    fetch(url).catch(async (cause) => {
      // A request whose answer the page will not read needs no permission from the server.
      const problem = await fetch(url, { method: 'HEAD', mode: 'no-cors' }).then(
        () => 'sends no CORS header that allows this origin',
        // Except on an isolated page, where the two cannot be told apart.
        () => `is unreachable${globalThis.crossOriginIsolated ? ', or sends no CORS header' : ''}`,
      );
      throw new Error(`the server of ${url} ${problem}`, { cause });
    }),
  );
