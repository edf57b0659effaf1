// Shows the view that the address names: #view?parameters.
import { startExplore } from './explore/view.ts';
import { startPhases } from './phases/view.ts';
import { startRace } from './race/view.ts';
import { find } from './shared/dom.ts';
import type { View } from './shared/view.ts';

const VIEWS = new Map<string, View>([
  ['explore', startExplore],
  ['phases', startPhases],
  ['race', startRace],
]);
const started = new Map<string, ReturnType<View>>();

function route(): void {
  const [, asked, query] = /^#?([^?]*)\??(.*)/s.exec(location.hash)!;
  const current = VIEWS.has(asked) ? asked : 'explore';
  [...VIEWS].forEach(([name, start], i) => {
    const root = find(document, `#${name}-view`);
    const link = find(document, 'nav').children[i] as HTMLAnchorElement;
    root.hidden = name !== current;
    link.ariaCurrent = name === current ? 'page' : null;
    if (name !== current) return;

    // The link leads back to the view as it was left.
    link.hash = query ? `${name}?${query}` : name;
    const remember = (parameters: Record<string, string>) => {
      const text = String(new URLSearchParams(parameters)).replace(/%2C|%3A/g, decodeURIComponent);
      link.hash = text ? `${name}?${text}` : name;
      if (!root.hidden) history.replaceState(null, '', link.hash);
    };
    if (!started.has(name)) started.set(name, start(root, remember));
    started.get(name)!(new URLSearchParams(query));
  });
}

// A file dropped on any view belongs to the first.
addEventListener('drop', ({ dataTransfer }) => {
  if (dataTransfer?.files.length) find(document, 'nav a').click();
});
addEventListener('hashchange', route);
route();
