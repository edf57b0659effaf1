import type { Context } from './bridge/context.ts';
import type { Step } from './bridge/step.ts';
import { callSync } from './checks.ts';

/** A step that ran. */
export interface ProfiledStep extends Step {
  /** Milliseconds from the start of the first step. */
  start: number;
  /** Milliseconds. Browsers coarsen the clock, so a short step may show 0. */
  time: number;
  /** `bytes` over `time`, or 0 if that is 0. */
  gigabytesPerSecond: number;
}

/** What `op.profile` measured. */
export interface Profile<T> {
  /** What the function returned. */
  result: T;
  steps: ProfiledStep[];
  /** The text of a Chrome trace-event JSON file, for Perfetto or chrome://tracing. */
  trace: string;
}

const TRACKS = { aicore: { tid: 1, name: 'AI Core' }, aicpu: { tid: 2, name: 'AI CPU' } };

function traceOf(steps: ProfiledStep[]): string {
  const names = Object.values(TRACKS).map(({ tid, name }) => ({
    name: 'thread_name',
    ph: 'M',
    pid: 1,
    tid,
    args: { name },
  }));
  const spans = steps.map(({ ops, engine, start, time, ...args }) => ({
    name: ops.join(' + '),
    cat: engine,
    ph: 'X',
    pid: 1,
    tid: TRACKS[engine].tid,
    ts: start * 1e3,
    dur: time * 1e3,
    args,
  }));
  return JSON.stringify({ traceEvents: [...names, ...spans] });
}

/** @internal */
export function profile<T>(context: Context, fn: () => T): Profile<T> {
  const steps: ProfiledStep[] = [];
  let origin: number | undefined;
  const stop = context.tracer.listen(({ step, start, duration }) => {
    if (!step) return;
    origin ??= start;
    const gigabytesPerSecond = duration > 0 ? step.bytes / duration : 0;
    steps.push({
      ...step,
      start: (start - origin) / 1e6,
      time: duration / 1e6,
      gigabytesPerSecond,
    });
  });
  try {
    return { result: callSync('profile', fn), steps, trace: traceOf(steps) };
  } finally {
    stop();
  }
}
