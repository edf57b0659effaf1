// The App Router bundles the packages that server code imports.
import { run } from '../../site/run.js';

export async function GET({ nextUrl }) {
  return new Response(await run(nextUrl.searchParams.get('threads')));
}
