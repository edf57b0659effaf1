import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';

const PAGE = '/tests/browser/threads/index.html';
const SUMS = { queued: -(2 ** 21), eager: 2 ** 22 };

describe.each([
  ['with', true, 2],
  ['without', false, 1],
])('a page %s COOP and COEP', (_, isolated, threads) => {
  const open = browse(root, { isolated });

  /** The report, and whether the page fetched any of the threaded build. */
  async function sumIn(page, options) {
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url()));
    const report = await page.evaluate(
      async (chosen) => (await import('./sum.js')).queuedSum(chosen),
      options,
    );
    return {
      ...report,
      fetchedThreads: fetched.some((url) => /oplane-(threads|worker)/.test(url)),
    };
  }

  test(`gets ${threads} of 2 threads`, async () => {
    const report = await sumIn(await open(PAGE), { threads: 2 });
    expect(report).toEqual({ threads, ...SUMS, fetchedThreads: isolated });
  });

  test('never fetches the threaded build by default', async () => {
    expect(await sumIn(await open(PAGE), {})).toEqual({
      threads: 1,
      ...SUMS,
      fetchedThreads: false,
    });
  });

  test('runs an operator of op.define eagerly, in a plan and on a stream', async () => {
    const page = await open(PAGE);
    // Long enough for the steps around it to be shared between threads.
    const length = 2 ** 20;
    const report = await page.evaluate(
      async (n) => (await import('./define.js')).runDefined({ threads: 2 }, n),
      length,
    );
    const triangle = (length * (length + 1)) / 2;
    expect(report).toEqual({
      threads,
      eager: triangle,
      planned: 2 * triangle,
      queued: 2 * triangle,
      thrown: `RangeError: ${2 * length} is too much`,
    });
  });

  test('fetches the relaxed module alone for relaxed128, and emits loops under the policy', async () => {
    const page = await open(PAGE);
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url().split('/').at(-1)));
    const report = await page.evaluate(async () => {
      const { createRuntime } = await import('/dist/oplane.browser.js');
      const op = await createRuntime({ platform: 'relaxed128', threads: 2 });
      const plan = op.plan((x) => x.mul(2).sub(2).exp().sum(), [op.ones([2 ** 21])]);
      return [op.platform, plan.run().item(), plan.steps[0].emitted];
    });
    expect(report).toEqual(['relaxed128', 2 ** 21, true]);
    expect(fetched.filter((file) => file.endsWith('.wasm'))).toEqual([
      isolated ? 'oplane-relaxed-threads.wasm' : 'oplane-relaxed.wasm',
    ]);
  });

  test('runs in a Web Worker', async () => {
    const page = await open(PAGE);
    const report = await page.evaluate(
      () =>
        new Promise((resolve, reject) => {
          const worker = new Worker('./worker.js', { type: 'module' });
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
        }),
    );
    expect(report).toEqual({ threads, ...SUMS });
  });
});
