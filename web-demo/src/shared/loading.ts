// The page's one notice about code that is slow to arrive, or did not.
import { find } from './dom.ts';

export type LoadState = 'loading' | 'loaded' | 'failed';

export interface Loader {
  reload(): void;
}

const unloaded = new Map<Loader, LoadState>();

export function reportLoad(loader: Loader, state: LoadState): void {
  if (state === 'loaded') unloaded.delete(loader);
  else unloaded.set(loader, state);

  const notice = find(document, '#loading');
  const hasFailed = [...unloaded.values()].includes('failed');
  notice.hidden = unloaded.size === 0;
  notice.classList.toggle('failed', hasFailed);
  find(notice, 'span').textContent = hasFailed
    ? 'oplane could not be loaded. Check your connection, and that your browser is up to date.'
    : 'oplane is taking long to load. Your connection may be slow.';
  find(notice, 'button').onclick = () => [...unloaded.keys()].forEach((each) => each.reload());
}
