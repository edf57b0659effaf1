// Draws what the two phases gave.
import type { DType, Engine, Step } from 'oplane';
import { find, h, sized } from '../shared/dom.ts';
import { ENGINE_NAMES, formatCount, formatNumber, formatTime, plural } from '../shared/format.ts';
import type { Card } from './cards.ts';
import type { Called, Outcome, Planned } from './execute.ts';
import { routingOf } from './routing.ts';
import type { Timings } from './stopwatch.ts';
import { workspaceOf } from './workspace.ts';

function partsOf({ parts, hasMoreParts }: Card): string {
  const names = parts.map(({ name, count }) =>
    count > 1 ? `${name} ×${formatCount(count)}` : name,
  );
  return `In turn: ${names.join(', ')}${hasMoreParts ? ', and more' : ''}.`;
}

function cardOf(card: Card, calls: Called[]): HTMLElement {
  const { first, last, reasons } = card;
  const engines = Object.keys(reasons) as Engine[];
  const names = card.calls.map((i) => calls[i].operator.name);
  const gives = calls[card.calls.at(-1)!].gives!;
  const span = first === last ? `Step ${first + 1}` : `Steps ${first + 1}–${formatCount(last + 1)}`;
  const reasonFor = (engine: Engine) =>
    h(
      'p.note',
      {},
      h(`b.engine.${engine}`, {}, ENGINE_NAMES[engine]),
      `, because ${reasons[engine]}.`,
    );
  return h(
    `li.${engines.length > 1 ? 'mixed' : engines[0]}`,
    {},
    h(
      'p.tags.note',
      {},
      h('span', {}, span),
      h('i.tag.fused', { hidden: !card.isFused }, 'fused'),
      h('i.tag.emitted', { hidden: true }, 'emitted'),
    ),
    h('p.operators', {}, names.join(' + ')),
    ...gives.map((line) => h('p.gives', {}, line)),
    ...engines.map(reasonFor),
    ...card.finishes.map((name) => h('p.note', {}, `The end of ${name} is fused into it.`)),
    ...(first < last ? [h('p.note', {}, partsOf(card))] : []),
  );
}

function drawPlanned(panel: HTMLElement, planned: Planned, calls: Called[]): void {
  const { cards, stepCount, milliseconds } = planned;
  const time = milliseconds ? formatTime(milliseconds) : 'under 1 ms';
  find(panel, '.title span').textContent = `${plural(stepCount, 'step')}, planned in ${time}`;
  find(panel, '#steps').replaceChildren(...cards.map((card) => cardOf(card, calls)));
  find(panel, '#workspace').replaceChildren(...workspaceOf(planned));
  find(panel, '#emitted-note').hidden = true;
}

/** Shows all but the timings, which come later. */
export function drawOutcome(root: HTMLElement, outcome: Outcome, dtypes: DType[]): void {
  const { calls, code, planned, values } = outcome;
  const [first, second] = [find(root, '#phase1'), find(root, '#phase2')];
  [first.hidden, second.hidden] = [!planned, values === undefined];
  if (planned) drawPlanned(first, planned, calls);
  find(second, '.title span').textContent = 'Warming up…';
  find(second, '#timings').replaceChildren();
  find(second, '#values').textContent = values ?? '';

  find(root, '#routing').replaceChildren(...routingOf(outcome, dtypes));
  find(root, '#routing').parentElement!.hidden = calls.length === 0;
  find(root, '#code').textContent = code ?? '';
  find(root, '#code').parentElement!.hidden = !code;
  find(root, '#copy').textContent = 'Copy';
}

/** Where a call has several steps, what each is made of tells them apart. */
function nameOf({ ops, primitives }: Step, index: number, cards: Card[] = []): string {
  const card = cards.find(({ last }) => index <= last);
  const names = card && card.first < card.last ? [...new Set(primitives)] : ops;
  return `${index + 1}. ${names.join(' + ') || 'copy'}`;
}

export function drawTimings(root: HTMLElement, { planned }: Outcome, timings: Timings): void {
  const { steps, rest, emitted, runs } = timings;
  const total = steps.reduce((sum, { time }) => sum + time, rest.time);
  let elapsed = 0;
  const rowOf = (name: string, kind: string, time: number, bytes?: number) => {
    const bar = sized(h('i'), { start: elapsed / total, size: time / total });
    elapsed += time;
    return h(
      `li.${kind}`,
      {},
      h('span.operators', {}, name),
      h('span.bar', {}, bar),
      h('b', {}, formatTime(time)),
      h('span.note', {}, time && bytes ? `${formatNumber(bytes / time / 1e6)} GB/s` : ''),
    );
  };
  const rows = steps.map((step, i) =>
    rowOf(nameOf(step, i, planned?.cards), step.engine, step.time, step.bytes),
  );
  if (rest.count > 0) rows.push(rowOf(plural(rest.count, 'more step'), 'mixed', rest.time));
  find(root, '#timings').replaceChildren(...rows);
  find(root, '#phase2 .title span').textContent =
    `${formatTime(total)}, the mean of ${plural(runs, 'warm run')}`;

  const tags = root.querySelectorAll<HTMLElement>('#steps .emitted');
  planned?.cards.forEach(({ first, last }, i) => {
    tags[i].hidden = !emitted.some((step) => first <= step && step <= last);
  });
  find(root, '#emitted-note').hidden = emitted.length === 0;
}
