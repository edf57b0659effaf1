import { createRuntime } from '../../../dist/oplane.browser.js';

/** Sums on a stream, and reports the threads that it had. */
export async function queuedSum(options) {
  const op = await createRuntime(options);
  const stream = op.stream();
  const x = op.ones([2 ** 21]);
  const total = op.plan((t) => t.neg().sum(), [x]).run({ stream });
  await stream.synchronize();
  const report = { threads: op.threads, queued: total.item(), eager: x.add(x).sum().item() };
  op.dispose();
  return report;
}
