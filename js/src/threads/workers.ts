import type { Thread, WorkerPool } from './host.ts';

/** Resolves once the worker has the module. */
function prepare(pool: WorkerPool, worker: Thread): Promise<unknown> {
  pool.unusedWorkers.push(worker);
  return new Promise((resolve, reject) => {
    pool.loadWasmModuleToWorker(worker).then(resolve, reject);
    const { onerror } = worker;
    worker.onerror = (event) => {
      worker.onerror = onerror;
      reject(event);
    };
  });
}

/** Adds `count` workers to the pool, and resolves once they all have the module. */
export async function fillPool(pool: WorkerPool, count: number, spawn: () => Thread) {
  await Promise.all(Array.from({ length: count }, async () => prepare(pool, spawn())));
}
