// The chart of the workspace. Steps run across, and offsets up.
import type { Region } from 'oplane';
import { h, sized } from '../shared/dom.ts';
import { formatBytes, formatCount } from '../shared/format.ts';
import type { Planned } from './execute.ts';

const MOST_STEP_LABELS = 8;
const KINDS = { intermediate: 'Handed from step to step', scratch: "One step's scratch space" };

function blockOf(region: Region, { stepCount, workspaceSize }: Planned): HTMLElement {
  const { offset, bytes, firstStep, lastStep, scratch } = region;
  const kind = scratch ? 'scratch' : 'intermediate';
  const title = `${kind}, ${formatBytes(bytes)} at offset ${offset}, steps ${firstStep + 1} to ${lastStep + 1}`;
  const [size, length] = [bytes / workspaceSize, (lastStep - firstStep + 1) / stepCount];
  const label = size > 0.12 && length > 0.15 ? formatBytes(bytes) : '';
  return sized(h(`li.${kind}`, { title, ariaLabel: title }, label), {
    start: firstStep / stepCount,
    length,
    offset: offset / workspaceSize,
    size,
  });
}

/** Labels for every `gap`th value below `end`. `place` gives each its fraction of the axis. */
function ticks(
  end: number,
  gap: number,
  label: (value: number) => string,
  place: (value: number) => number,
) {
  const values = Array.from({ length: Math.ceil(end / gap) }, (_, i) => i * gap);
  return values.map((value) => sized(h('span', {}, label(value)), { at: place(value) }));
}

export function workspaceOf(planned: Planned): HTMLElement[] {
  const { stepCount, regions, workspaceSize } = planned;
  if (stepCount === 0) return [h('p.note', {}, 'Nothing has to be computed.')];
  if (regions.length === 0) return [h('p.note', {}, 'No workspace is needed.')];

  const byteGap = 2 ** Math.max(0, Math.ceil(Math.log2(workspaceSize / 5)));
  const offsets = ticks(workspaceSize + 1, byteGap, formatBytes, (at) => at / workspaceSize);
  const steps = ticks(
    stepCount,
    Math.ceil(stepCount / MOST_STEP_LABELS),
    (step) => formatCount(step + 1),
    (step) => (step + 0.5) / stepCount,
  );
  const key = Object.entries(KINDS).map(([kind, text]) => h(`span.${kind}`, {}, text));
  return [
    h('div.legend', {}, h('h3', {}, `The workspace: ${formatBytes(workspaceSize)}`), ...key),
    h(
      'div.plot',
      {},
      h('span.offset-title', {}, 'Offset'),
      h('div.offsets', { ariaHidden: 'true' }, ...offsets),
      h('ul', {}, ...regions.map((region) => blockOf(region, planned))),
      h('div.steps', { ariaHidden: 'true' }, ...steps),
      h('span.step-title', {}, 'Step'),
    ),
  ];
}
