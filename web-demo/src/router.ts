// Shows the view that the address names: #view?parameters.
import { startExplore } from './explore/view.ts';
import { startPhases } from './phases/view.ts';
import { startRace } from './race/view.ts';
import { find } from './shared/dom.ts';
import type { Remember, Show, View } from './shared/view.ts';

const VIEWS = new Map<string, View>([
  ['explore', startExplore],
  ['phases', startPhases],
  ['race', startRace],
]);
const started = new Map<string, Show>();
let visit: { name: string; end: AbortController } | undefined;

const rootOf = (name: string) => find(document, `#${name}-view`);
/** A view's link leads back to it as it was left. */
const linkTo = (name: string) => find<HTMLAnchorElement>(document, `#${name}-link`);

function start(name: string): Show {
  const link = linkTo(name);
  const remember: Remember = (parameters, { push = false } = {}) => {
    const query = String(new URLSearchParams(parameters)).replace(/%2C|%3A/g, decodeURIComponent);
    link.hash = query ? `${name}?${query}` : name;
    if (visit?.name !== name || link.hash === location.hash) return;
    history[push ? 'pushState' : 'replaceState'](null, '', link.hash);
  };
  return VIEWS.get(name)!(rootOf(name), remember);
}

function route(): void {
  const [, asked, query] = /^#?([^?]*)\??(.*)/s.exec(location.hash)!;
  const name = VIEWS.has(asked) ? asked : 'explore';
  for (const other of VIEWS.keys()) {
    rootOf(other).hidden = other !== name;
    linkTo(other).ariaCurrent = other === name ? 'page' : null;
  }
  linkTo(name).hash = query ? `${name}?${query}` : name;
  document.title = `${linkTo(name).textContent} · oplane`;

  if (visit?.name !== name) {
    visit?.end.abort();
    visit = { name, end: new AbortController() };
  }
  if (!started.has(name)) started.set(name, start(name));
  started.get(name)!(new URLSearchParams(query), visit.end.signal);
}

export function startRouting(): void {
  // A file dropped on any view belongs to the first.
  addEventListener('drop', ({ dataTransfer }) => {
    if (dataTransfer?.files.length) linkTo('explore').click();
  });
  addEventListener('hashchange', route);
  route();
}
