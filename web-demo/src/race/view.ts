import { find, h, noticesIn, sized } from '../shared/dom.ts';
import { formatCount, formatError, formatTime } from '../shared/format.ts';
import { Cancelled, Remote } from '../shared/remote.ts';
import type { View } from '../shared/view.ts';
import { makeChart } from './chart.ts';
import { type Contender, CONTENDERS, formatSize, type Results, SIZES } from './results.ts';
import type { RaceApi } from './worker.ts';
import { WORKLOADS } from './workloads.ts';

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

function whyNoThreads(): string | undefined {
  if (!crossOriginIsolated) {
    return 'Threads are left out: they need the COOP and COEP headers, which this server does not send.';
  }
  if (navigator.hardwareConcurrency > 1) return undefined;
  return 'Threads are left out: this browser reports one core.';
}

/** Speed beside the loop's, at the largest size that all have finished. */
function drawStandings(root: HTMLElement, results: Results): void {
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

function drawTable(table: HTMLElement, results: Results): void {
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

export const startRace: View = (root, remember) => {
  const remote = new Remote<RaceApi>(spawn);
  const notices = noticesIn(root);
  const picker = find<HTMLSelectElement>(root, '#workload');
  const button = find(root, '#start');
  const status = find(root, '#race-status');
  const progress = find<HTMLProgressElement>(root, 'progress');
  const drawChart = makeChart(find(root, '#chart'));

  const excuse = whyNoThreads();
  const all = Object.keys(CONTENDERS) as Contender[];
  const contenders = all.filter((contender) => !excuse || contender !== 'threads');
  let workload = '';

  function draw(results: Results): void {
    progress.value = [...results.values()].flat().length;
    drawChart(results);
    drawStandings(root, results);
    drawTable(find(root, 'table'), results);
  }

  function reset(): Results {
    const results: Results = new Map(contenders.map((contender) => [contender, []]));
    notices.clear();
    draw(results);
    return results;
  }

  function finish(message: string): void {
    remote.stop();
    status.textContent = message;
    button.textContent = 'Start';
  }

  async function race(): Promise<void> {
    const results = reset();
    button.textContent = 'Cancel';
    try {
      for (const size of SIZES) {
        status.textContent = `Measuring ${formatCount(size)} elements…`;
        for (const [contender, times] of results) {
          times.push(await remote.call('measure', workload, contender, size));
          draw(results);
        }
      }
      finish('Finished. Higher is faster.');
    } catch (error) {
      if (error instanceof Cancelled) return;
      finish('Stopped.');
      notices.fail(formatError(error));
    }
  }

  function choose(name: string): void {
    workload = picker.value = name;
    remember({ workload });
    find(root, '#workload-code').textContent = WORKLOADS[name].code;
    finish('Press Start. It takes a few seconds.');
    reset();
  }

  progress.max = SIZES.length * contenders.length;
  find(root, '#threads-note').textContent =
    excuse ?? `This browser reports ${navigator.hardwareConcurrency} cores.`;
  picker.append(
    ...Object.entries(WORKLOADS).map(([value, { title }]) => h('option', { value }, title)),
  );
  picker.onchange = () => choose(picker.value);
  button.onclick = () => (remote.busy ? finish('Cancelled.') : race());

  return (parameters) => {
    const asked = parameters.get('workload') ?? '';
    const name = Object.hasOwn(WORKLOADS, asked) ? asked : picker.value;
    if (name !== workload) choose(name);
  };
};
