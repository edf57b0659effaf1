// Relates a plan's steps to the visitor's calls. A call may take many steps, whose own shapes are
// the kernels' business, and a step may do many calls.
import type { Engine, Step } from 'oplane';

const MOST_PARTS = 6;

/** The steps from `first` to `last`, which together finish one call or several. */
export interface Card {
  first: number;
  last: number;
  /** The indices of those calls. */
  calls: number[];
  /** What its steps do, with the number of times that each comes in a row. */
  parts: { name: string; count: number }[];
  hasMoreParts: boolean;
  /** Whether one of its steps does the work of several calls. */
  isFused: boolean;
  /** The earlier operators whose last work is fused into its first step. */
  finishes: string[];
  /** Why it uses each of its engines. */
  reasons: Partial<Record<Engine, string>>;
}

/**
 * Steps name operators, not calls. So a call is known by how often the plan of the calls before it
 * names its operator: the mentions after that many are its own.
 */
export interface Marker {
  name: string;
  earlierMentions: number;
}

export const countMentions = (steps: Step[], name: string) =>
  steps.flatMap(({ ops }) => ops).filter((other) => other === name).length;

/** For each step, the indices of the calls that it works on. */
function callsByStep(markers: Marker[], steps: Step[]): number[][] {
  const mentions = new Map<string, number>();
  function callOf(name: string): number {
    const count = mentions.get(name) ?? 0;
    mentions.set(name, count + 1);
    return markers.findLastIndex((call) => call.name === name && call.earlierMentions <= count);
  }
  return steps.map(({ ops }) => [...new Set(ops.map(callOf))].filter((call) => call >= 0));
}

function addStep(card: Card, { primitives, engine, reason }: Step, index: number): void {
  card.last = index;
  card.reasons[engine] ??= reason;
  const name = [...new Set(primitives)].join(' + ');
  const part = card.parts.at(-1);
  if (part?.name === name && !card.hasMoreParts) part.count++;
  else if (card.parts.length < MOST_PARTS) card.parts.push({ name, count: 1 });
  else card.hasMoreParts = true;
}

/** `markers` has one for each call, in order. */
export function cardsOf(markers: Marker[], steps: Step[]): Card[] {
  const cards: Card[] = [];
  const starts: number[] = [];
  let latest = -1;
  callsByStep(markers, steps).forEach((calls, i) => {
    const begun = calls.filter((call) => call > latest);
    // A step that begins no call, such as a cast, stays with its neighbour.
    if (cards.length === 0 || (begun.length > 0 && latest >= 0)) {
      const finished = calls.filter((call) => call <= latest);
      starts.push(cards.length === 0 ? 0 : Math.min(...begun));
      cards.push({
        first: i,
        last: i,
        calls: [],
        parts: [],
        hasMoreParts: false,
        isFused: false,
        finishes: finished.map((call) => markers[call].name),
        reasons: {},
      });
    }
    latest = Math.max(latest, ...begun);
    const card = cards.at(-1)!;
    card.isFused ||= calls.length > 1;
    addStep(card, steps[i], i);
  });
  // A call that no step names, such as a view, goes with the one before it.
  markers.forEach((_, call) =>
    cards[starts.findLastIndex((start) => start <= call)]?.calls.push(call),
  );
  return cards;
}
