// Times the steps of a run once it is warm: browsers optimise WebAssembly, and oplane emits its
// loops, only for what has run for a while.
import type { Runtime, Step } from 'oplane';

const WARM_UP_MILLISECONDS = 120;
// Browsers round the clock, so a step's time is a mean over as many runs as fit in this.
const TIMED_MILLISECONDS = 60;
const SLICE_MILLISECONDS = 15;
const MOST_ROWS = 12;

export interface Timings {
  /** The first few, each with its mean time. */
  steps: (Step & { time: number })[];
  /** The others. */
  rest: { count: number; time: number };
  /** The indices of the steps that run as emitted loops. */
  emitted: number[];
  runs: number;
}

/** Works in short slices, between which a newer request can take over. `spent` counts as warming. */
export function* timeSteps(
  op: Runtime,
  run: () => unknown,
  spent: number,
): Generator<void, Timings> {
  function* repeat(milliseconds: number, action: () => void) {
    for (let left = milliseconds; left > 0;) {
      const start = performance.now();
      do op.scope(action);
      while (performance.now() - start < SLICE_MILLISECONDS);
      left -= performance.now() - start;
      yield;
    }
  }

  yield* repeat(WARM_UP_MILLISECONDS - spent, () => void run());
  let steps: Timings['steps'] = [];
  let runs = 0;
  const totals: number[] = [];
  yield* repeat(TIMED_MILLISECONDS, () => {
    ({ steps } = op.profile(run));
    steps.forEach(({ time }, i) => (totals[i] = (totals[i] ?? 0) + time));
    runs++;
  });

  const rest = totals.slice(MOST_ROWS);
  return {
    steps: steps.slice(0, MOST_ROWS).map((step, i) => ({ ...step, time: totals[i] / runs })),
    rest: { count: rest.length, time: rest.reduce((sum, time) => sum + time, 0) / runs },
    emitted: steps.flatMap(({ emitted }, i) => (emitted ? i : [])),
    runs,
  };
}
