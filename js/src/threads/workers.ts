import type { Thread } from './host.ts';

/** Spawns `count` workers, and waits until each has run its script. If one fails, ends them all. */
export async function spawnAll(count: number, spawn: () => Thread): Promise<Thread[]> {
  const workers: Thread[] = [];
  const startOne = () =>
    new Promise((onmessage, onerror) => {
      workers.push(Object.assign(spawn(), { onmessage, onerror }));
    });
  try {
    await Promise.all(Array.from({ length: count }, startOne));
    return workers;
  } catch (error) {
    for (const worker of workers) worker.terminate();
    throw error;
  }
}
