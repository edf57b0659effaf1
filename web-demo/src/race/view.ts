import { find, h, noticesIn, singleClick } from '../shared/dom.ts';
import { formatCount, formatError, quote } from '../shared/format.ts';
import { Cancelled, Remote } from '../shared/remote.ts';
import type { View } from '../shared/view.ts';
import { makeChart } from './chart.ts';
import { type Contender, CONTENDERS, type Results, SIZES } from './results.ts';
import { drawStandings, drawTable } from './tables.ts';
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

export const startRace: View = (root, remember) => {
  const remote = new Remote<RaceApi>(spawn);
  const notices = noticesIn(root);
  const picker = find<HTMLSelectElement>(root, '#workload');
  const button = find(root, '#start');
  const status = find(root, '#race-status');
  const progress = find<HTMLProgressElement>(root, 'progress');
  const drawChart = makeChart(find(root, '#chart'));

  const excuse = whyNoThreads();
  const contenders = new Set(Object.keys(CONTENDERS) as Contender[]);
  if (excuse) contenders.delete('threads');
  /** The last race of each workload, and how it ended. */
  const races = new Map<string, { results: Results; ending: string }>();
  let workload = '';

  const noResults = (): Results => new Map([...contenders].map((contender) => [contender, []]));

  function draw(results: Results): void {
    progress.max = SIZES.length * results.size;
    progress.value = [...results.values()].flat().length;
    drawChart(results);
    drawStandings(root, results);
    drawTable(find(root, 'table'), results);
  }

  function finish(ending: string): void {
    remote.stop();
    races.get(workload)!.ending = status.textContent = ending;
    button.textContent = 'Start';
  }

  function interrupt(ending: string): void {
    if (remote.busy) finish(ending);
  }

  async function race(): Promise<void> {
    const results = noResults();
    races.set(workload, { results, ending: '' });
    notices.clear();
    draw(results);
    button.textContent = 'Cancel';
    try {
      for (const size of SIZES) {
        status.textContent = `Measuring ${formatCount(size)} elements…`;
        for (const [contender, times] of results) {
          const time = await remote.call('measure', workload, contender, size);
          if (time === undefined) {
            results.delete(contender);
            contenders.delete(contender);
            find(root, '#relaxed-note').hidden = false;
          } else times.push(time);
          draw(results);
        }
      }
      finish('Finished. Higher is faster.');
    } catch (error) {
      if (error instanceof Cancelled) return;
      finish('Stopped.');
      // After a semicolon, the library advises programmers.
      const [cause] = formatError(error).split(';');
      notices.fail(`The race could not go on: ${cause}. Press Start to try again.`);
    }
  }

  function choose(name: string): void {
    interrupt('Cancelled.');
    notices.clear();
    workload = picker.value = name;
    find(root, '#workload-code').textContent = WORKLOADS[name].code;
    find(root, '#workload-note').textContent = WORKLOADS[name].note ?? '';
    status.textContent = races.get(name)?.ending ?? 'Press Start. It takes a few seconds.';
    draw(races.get(name)?.results ?? noResults());
  }

  find(root, '#threads-note').textContent =
    excuse ?? `This browser reports ${navigator.hardwareConcurrency} cores.`;
  picker.append(
    ...Object.entries(WORKLOADS).map(([value, { title }]) => h('option', { value }, title)),
  );
  picker.onchange = () => {
    choose(picker.value);
    remember({ workload });
  };
  button.onclick = singleClick(() => (remote.busy ? finish('Cancelled.') : race()));

  return (parameters, hidden) => {
    hidden.onabort = () => interrupt('Stopped when you left. Press Start to race again.');
    const asked = parameters.get('workload') ?? picker.value;
    const name = Object.hasOwn(WORKLOADS, asked) ? asked : picker.value;
    if (name !== workload) choose(name);
    remember({ workload });
    if (name !== asked) notices.fail(`There is no race ${quote(asked)}. Choose one from the list.`);
  };
};
