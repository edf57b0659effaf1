const { execFileSync } = require('node:child_process');
const { availableParallelism } = require('node:os');
const { join } = require('node:path');
const { createRuntime } = require('oplane');

let runtimes;
beforeAll(async () => {
  runtimes = await Promise.all([1, 2, 5].map((threads) => createRuntime({ threads })));
});
afterAll(() => runtimes.forEach((op) => op.dispose()));

test('op.threads says how many there are', async () => {
  const automatic = await createRuntime({ threads: 'auto' });
  expect([...runtimes, automatic].map((op) => op.threads)).toEqual([
    1,
    2,
    5,
    Math.min(availableParallelism(), 16),
  ]);
  automatic.dispose();
  expect(globalThis.Worker).toBeUndefined();
});

test.each([
  ['a fused chain', (x) => x.mul(x).add(x.select(0, 3)).sqrt().log1p()],
  ['an in-place call', (x) => x.clone().index(':, 1:').exp_()],
  ['a transposition', (x) => x.transpose(0, 1).contiguous()],
  ['a sum', (x) => x.exp().sum()],
  ['sums of columns', (x) => x.sum({ dim: 0 })],
  ['a variance', (x) => x.var({ dim: 1 })],
  ['a norm that overflows on the way', (x) => x.mul(1e30).norm()],
  ['norms of huge and tiny rows', (x) => x.mul(x.index(':, :1').mul(25).exp()).norm({ dim: 1 })],
  ['softmax', (x) => x.softmax(1)],
  ['a selection', (x) => x.maskedSelect(x.gt(0))],
  ['picked rows', (x) => x.index(x.index(':, 0').argsort(), '::2')],
  ['added picks', (x) => x.indexPut([x.argmax({ dim: 1 })], x, { accumulate: true })],
  ['a product of late rows', (x) => x.index(x.index(':, 0').gt(0)).matmul(x.index(':50').T)],
  ['matmul', (x) => x.index(':300').matmul(x.index(':200').transpose(0, 1))],
  ['a large solve', (x) => x.index(':300, :300').solve(x.index(':300, 300:'))],
  ['a large SVD', (x) => x.index(':, :150').svd({ fullMatrices: false }).U],
  ['eigenvectors', (x) => x.index(':140, :140').eig().eigenvectors],
  ['many small inverses', (x) => x.reshape([-1, 5, 5]).inv()],
  ['a batched FFT', (x) => x.rfft()],
  ['sorted rows', (x) => x.argsort()],
  ['one long sort', (x) => x.reshape([-1]).sort().values],
  [
    'a resize',
    (x, op) =>
      op.interpolate(x.reshape([1, 1, ...x.shape]), { size: [700, 900], mode: 'bilinear' }),
  ],
])('%s has the same bits on any number of threads', (_, fn) => {
  const [alone, ...others] = runtimes.map((op) =>
    op.scope(() => {
      const plan = op.plan((x) => fn(x, op), [op.randn([1100, 1000], { seed: 1 })]);
      return Buffer.from(plan.run().toTypedArray().buffer);
    }),
  );
  expect(others.map((bytes) => bytes.equals(alone))).toEqual([true, true]);
});

/** What a module prints when Node runs it; it must end by itself. */
const printedBy = (source) =>
  execFileSync(process.execPath, ['--input-type=module', '--eval', source], {
    cwd: join(__dirname, '../../..'),
    encoding: 'utf8',
    timeout: 60_000,
  }).trim();

const QUEUED_SUM = `
  const op = await createRuntime({ threads: 2 });
  const stream = op.stream();
  const total = op.plan((x) => x.neg().sum(), [op.ones([2 ** 21])]).run({ stream });
  await stream.synchronize();
  const report = op.threads + ' ' + total.item();`;

test('a pool keeps Node alive only while work is queued', () => {
  const source = `import { createRuntime } from 'oplane'; ${QUEUED_SUM} console.log(report);`;
  expect(printedBy(source)).toBe('2 -2097152');
}, 60_000);

test('a threaded runtime works inside worker_threads', () => {
  const worker = `const { createRuntime } = require('oplane');
    (async () => { ${QUEUED_SUM} require('node:worker_threads').parentPort.postMessage(report); })();`;
  const source = `import { Worker } from 'node:worker_threads';
    new Worker(${JSON.stringify(worker)}, { eval: true, execArgv: [] }).on('message', console.log);`;
  expect(printedBy(source)).toBe('2 -2097152');
}, 60_000);
