// The results as figures.
import { find, h, sized } from '../shared/dom.ts';
import { formatTime } from '../shared/format.ts';
import { CONTENDERS, formatSize, type Results, SIZES } from './results.ts';

/** Speed beside the loop's, at the largest size that all have finished. */
export function drawStandings(root: HTMLElement, results: Results): void {
  const last = Math.min(...[...results.values()].map((times) => times.length)) - 1;
  const speedUp = (times: number[]) => results.get('loop')![last] / times[last];
  const best = Math.max(...[...results.values()].map(speedUp));
  const where = last < 0 ? '' : `, at ${formatSize(SIZES[last])} elements`;
  find(root, '#standings-title').textContent = `Speed beside plain JS${where}`;
  find(root, '#standings').replaceChildren(
    ...[...results].map(([contender, times]) =>
      h(
        `li.${contender}`,
        {},
        h('span', {}, CONTENDERS[contender]),
        h('b', {}, last < 0 ? '–' : `${speedUp(times).toFixed(1)}×`),
        h('span.bar', {}, sized(h('i'), { size: speedUp(times) / best })),
      ),
    ),
  );
}

export function drawTable(table: HTMLElement, results: Results): void {
  const headings = ['Elements', ...SIZES.map(formatSize)];
  table.replaceChildren(
    h('tr', {}, ...headings.map((text) => h('th', { scope: 'col' }, text))),
    ...[...results].map(([contender, times]) =>
      h(
        `tr.${contender}`,
        {},
        h('th', { scope: 'row' }, CONTENDERS[contender]),
        ...SIZES.map((_, i) => h('td', {}, i < times.length ? formatTime(times[i]) : '–')),
      ),
    ),
  );
}
