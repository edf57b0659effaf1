// Draws what the two phases gave.
import type { DType, OperatorInfo, Region, Step } from 'oplane';
import { find, h, sized } from '../shared/dom.ts';
import {
  ENGINE_NAMES,
  formatBytes,
  formatNumber,
  formatShape,
  formatTime,
  plural,
} from '../shared/format.ts';
import type { Outcome, Planned, Ran } from './worker.ts';

const nameOf = ({ ops }: Step) => ops.join(' + ') || 'copy';

function stepOf(step: Step, i: number): HTMLElement {
  const { ops, engine, reason, dtype, shape } = step;
  return h(
    `li.${engine}`,
    {},
    h('p.note', {}, `Step ${i + 1}`, h('b.engine', {}, ENGINE_NAMES[engine])),
    h('p.operators', {}, nameOf(step), ...(ops.length > 1 ? [' ', h('i.tag', {}, 'fused')] : [])),
    h('p.note', {}, `${dtype} ${formatShape(shape)}`),
    h('p.note', {}, `Because ${reason}.`),
  );
}

/** Steps run across, and offsets down. */
function workspaceOf({ steps, regions, workspaceSize }: Planned): HTMLElement[] {
  if (steps.length === 0) return [h('p.note', {}, 'Nothing has to be computed.')];
  if (regions.length === 0) return [h('p.note', {}, 'No workspace is needed.')];
  const blockOf = ({ offset, bytes, firstStep, lastStep, scratch }: Region) => {
    const kind = scratch ? 'scratch' : 'intermediate';
    const label = `${kind}, ${formatBytes(bytes)}`;
    const title = `${label} at offset ${offset}, steps ${firstStep + 1} to ${lastStep + 1}`;
    const size = bytes / workspaceSize;
    return sized(h(`li.${kind}`, { title, ariaLabel: title }, size > 0.12 ? label : ''), {
      start: firstStep / steps.length,
      length: (lastStep - firstStep + 1) / steps.length,
      offset: offset / workspaceSize,
      size,
    });
  };
  return [
    h('h3', {}, `The workspace over time: ${formatBytes(workspaceSize)}`),
    h('ul', {}, ...regions.map(blockOf)),
    h('div.axis', { ariaHidden: 'true' }, ...steps.map((_, i) => h('span', {}, `Step ${i + 1}`))),
  ];
}

function drawPlanned(card: HTMLElement, planned: Planned): void {
  const { steps, milliseconds } = planned;
  const time = milliseconds ? formatTime(milliseconds) : 'under 1 ms';
  find(card, '.title span').textContent = `${plural(steps.length, 'step')}, planned in ${time}`;
  find(card, '#steps').replaceChildren(...steps.map(stepOf));
  find(card, '#workspace').replaceChildren(...workspaceOf(planned));
}

function drawRan(card: HTMLElement, { steps, runs, values }: Ran): void {
  const total = steps.reduce((sum, { time }) => sum + time, 0);
  let elapsed = 0;
  const rows = steps.map((step) => {
    const { engine, time, bytes } = step;
    const bar = sized(h('i'), { start: elapsed / total, size: time / total });
    elapsed += time;
    return h(
      `li.${engine}`,
      {},
      h('span.operators', {}, nameOf(step)),
      h('span.bar', {}, bar),
      h('b', {}, formatTime(time)),
      h('span.note', {}, time ? `${formatNumber(bytes / time / 1e6)} GB/s` : ''),
    );
  });
  find(card, '.title span').textContent =
    `${formatTime(total)}, the mean of ${plural(runs, 'run')}`;
  find(card, '#timings').replaceChildren(...rows);
  find(card, '#values').textContent = values;
}

function routingOf({ name, engines }: OperatorInfo, dtypes: DType[]): HTMLElement[] {
  const cells = dtypes.map((dtype) => {
    const engine = engines[dtype];
    const title = `${dtype}: ${engine ? ENGINE_NAMES[engine] : 'refused'}`;
    const short = dtype.replace(/int|loat|omplex/, (part) => (dtype.startsWith(part) ? 'i' : ''));
    return h(`i.tag.${engine ?? 'refused'}`, { role: 'img', title }, short);
  });
  return [h('dt.operators', {}, name), h('dd', {}, ...cells)];
}

export function drawOutcome(root: HTMLElement, outcome: Outcome, dtypes: DType[]): void {
  const { catalogue, code, planned, ran } = outcome;
  const [first, second] = [find(root, '#phase1'), find(root, '#phase2')];
  [first.hidden, second.hidden] = [!planned, !ran];
  if (planned) drawPlanned(first, planned);
  if (ran) drawRan(second, ran);

  const rows = [...catalogue.values()].flatMap((operator) => routingOf(operator, dtypes));
  find(root, '#routing').replaceChildren(...rows);
  find(root, '#routing').parentElement!.hidden = rows.length === 0;
  find(root, '#code').textContent = code ?? '';
  find(root, '#code').parentElement!.hidden = !code;
  find(root, '#copy').textContent = 'Copy';
}
