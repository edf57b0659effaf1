import { refuseValue } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { failure } from '../load.ts';
import type { ThreadedNative, ThreadHost } from './host.ts';

/** Pool::kMostThreads. */
const MOST_THREADS = 64;
// Past this, memory bandwidth runs out and each worker only adds to the time that loading takes.
const MOST_AUTOMATIC = 16;

/** A runtime's workers. */
export interface Threads {
  /** Changes, and wakes those who wait on it, when a queued run is over or asks for a callback. */
  news: Int32Array;
  /** Whether a queued run is waiting for `answer` to call one of its callbacks. */
  isAsked(): number;
  answer(): void;
  stop(): void;
}

/** How many threads the `threads` option gets here. */
export async function threadCount(wanted: unknown, cores: () => Promise<number>): Promise<number> {
  const isCount = Number.isInteger(wanted) && (wanted as number) >= 1;
  if (wanted !== 'auto' && !(isCount && (wanted as number) <= MOST_THREADS)) {
    refuseValue(
      'createRuntime',
      'threads',
      wanted,
      `'auto' or an integer from 1 to ${MOST_THREADS}`,
    );
  }
  if (typeof SharedArrayBuffer !== 'function' || globalThis.crossOriginIsolated === false) return 1;
  return wanted === 'auto' ? Math.min(await cores(), MOST_AUTOMATIC) : (wanted as number);
}

export async function startThreads(
  native: ThreadedNative,
  memory: WebAssembly.Memory,
  host: ThreadHost,
  count: number,
): Promise<Threads> {
  const { PThread, isAsked, answer } = native;
  const stop = () => PThread.terminateAllThreads();
  await host.startWorkers(PThread, count).catch((cause) => {
    stop();
    throw failure(`cannot start a worker: ${cause.message}`, cause);
  });

  const address = native.startThreads(count);
  if (address !== 0)
    return { news: new Int32Array(memory.buffer, address, 1), isAsked, answer, stop };
  stop();
  const problem = `there is no memory for ${count} threads; raise 'maxMemory', or ask for fewer`;
  throw new OplaneError('OUT_OF_MEMORY', `createRuntime: ${problem}`);
}
