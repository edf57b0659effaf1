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

/** Calls that a plan's steps do not tell apart. */
interface Group {
  name: string;
  calls: number[];
}

/** Neighbours of one name go together, and so does a call that no step names, such as a view. */
function groupsOf(names: string[], steps: Step[]): Group[] {
  const named = new Set(steps.flatMap(({ ops }) => ops));
  const groups: Group[] = [{ name: names.find((name) => named.has(name)) ?? '', calls: [] }];
  names.forEach((name, i) => {
    if (named.has(name) && name !== groups.at(-1)!.name) groups.push({ name, calls: [] });
    groups.at(-1)!.calls.push(i);
  });
  return groups;
}

/** How many of the `next` operators a step ends with. What comes before them is earlier calls' work. */
function overlapOf(ops: string[], next: string[]): number {
  const done = ops.filter((name, i) => name !== ops[i - 1]);
  let count = next.length;
  while (count > 0 && done.slice(-count).join() !== next.slice(0, count).join()) count--;
  return count;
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

/** `names` are the operators of the calls, in order. */
export function cardsOf(names: string[], steps: Step[]): Card[] {
  const waiting = groupsOf(names, steps);
  const cards: Card[] = [];
  steps.forEach((step, i) => {
    const done = step.ops.filter((name) => names.includes(name));
    const next = waiting.map(({ name }) => name);
    const begun = waiting.splice(0, overlapOf(done, next)).flatMap(({ calls }) => calls);
    // A step that begins no call, such as a cast, stays with its neighbour.
    if (cards.length === 0 || (begun.length > 0 && cards.at(-1)!.calls.length > 0)) {
      cards.push({
        first: i,
        last: i,
        calls: [],
        parts: [],
        hasMoreParts: false,
        isFused: false,
        finishes: done.filter((name) => !begun.some((call) => names[call] === name)),
        reasons: {},
      });
    }
    const card = cards.at(-1)!;
    card.calls.push(...begun);
    card.isFused ||= done.length > 1;
    addStep(card, step, i);
  });
  cards.at(-1)?.calls.push(...waiting.flatMap(({ calls }) => calls));
  return cards;
}
