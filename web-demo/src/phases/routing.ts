// The table of engines by operator and dtype.
import type { DType, Engine } from 'oplane';
import { h } from '../shared/dom.ts';
import { ENGINE_NAMES } from '../shared/format.ts';
import type { Card } from './cards.ts';
import type { Called, Outcome } from './execute.ts';

function cellOf({ operator, dtype: used }: Called, dtype: DType): HTMLElement {
  const engine = operator.engines[dtype];
  const title = `${dtype}: ${engine ? ENGINE_NAMES[engine] : 'refused'}`;
  const short = dtype.replace(/int|loat|omplex/, (part) => (dtype.startsWith(part) ? 'i' : ''));
  const ariaCurrent = dtype === used ? 'true' : null;
  return h(`i.tag.${engine ?? 'refused'}`, { role: 'img', title, ariaCurrent }, short);
}

/** A call's shapes, options or neighbours can take it off the engine that its dtype has. */
function exceptionOf({ operator, dtype }: Called, card?: Card): string | undefined {
  const listed = dtype && operator.engines[dtype];
  if (!card || !listed) return undefined;
  const other: Engine = listed === 'aicore' ? 'aicpu' : 'aicore';
  if (!card.reasons[other]) return undefined;
  const subject = card.calls.length > 1 ? 'it is fused in work that' : 'it';
  const extent = card.reasons[listed] ? 'partly ' : '';
  return `Here ${subject} runs ${extent}on the ${ENGINE_NAMES[other]}, because ${card.reasons[other]}.`;
}

export function routingOf({ calls, planned }: Outcome, dtypes: DType[]): HTMLElement[] {
  return calls.flatMap((called, i) => {
    const exception = exceptionOf(
      called,
      planned?.cards.find((card) => card.calls.includes(i)),
    );
    const cells = dtypes.map((dtype) => cellOf(called, dtype));
    return [
      h('dt.operators', {}, called.operator.name),
      h('dd', {}, ...cells, ...(exception ? [h('p.note', {}, exception)] : [])),
    ];
  });
}
