import { createRuntime } from '../../../dist/oplane.browser.js';

/** Runs an operator of `op.define` in each way that there is, on `length` ones. */
export async function runDefined(options, length) {
  const op = await createRuntime(options);
  const runningTotal = op.define({
    name: 'runningTotal',
    infer: ([x]) => ({ shape: x.shape, dtype: 'float64' }),
    run: ([x], [totals], { most }) => {
      let total = 0;
      x.data.forEach((value, i) => (totals.data[i] = total += value));
      if (total > most) throw new RangeError(`${total} is too much`);
    },
  });
  const x = op.ones([length]);
  const planFor = (most) => op.plan((t) => runningTotal(t.mul(2), { most }).sum(), [x]);

  const stream = op.stream();
  const queued = planFor(Infinity).run({ stream });
  planFor(1).run({ stream });
  const thrown = await stream.synchronize().catch(String);
  const report = {
    threads: op.threads,
    queued: queued.item(),
    thrown,
    planned: planFor(Infinity).run().item(),
    eager: runningTotal(x, { most: Infinity }).sum().item(),
  };
  op.dispose();
  return report;
}
