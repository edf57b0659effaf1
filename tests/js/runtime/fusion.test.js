const { createRuntime } = require('oplane');
const { iota } = require('../support/runtime');

const FUSED_WORKSPACE = 64 * 1024;

let op;
let a;
let b;
beforeAll(async () => {
  op = await createRuntime();
  [a, b] = [op.empty([1024, 1024]), op.empty([1024, 1024])];
});

test.each([
  ['a chain', (x, y) => x.mul(x).add(y.mul(y)).sqrt().log1p()],
  ['casts', (x, y) => x.to('float16').add(y.to('int8')).exp().to('float64')],
  [
    'views',
    (x, y) =>
      x
        .exp()
        .transpose(0, 1)
        .add(y.flip([1]))
        .index('::2, 1:')
        .abs(),
  ],
  ['broadcasts', (x, y) => x.sub(y.select(0, 0)).div(y.index(':, :1'))],
  ['a stencil', (x) => ((y) => y.index('1:').sub(y.index(':-1')))(x.log1p())],
  ['several results', (x, y) => ((sum) => [sum, sum.exp(), sum.gt(y)])(x.add(y))],
  ['in-place calls', (x, y) => void x.mul_(y).add_(1).log1p_()],
  ['a thousand scalars', (x) => Array.from({ length: 1000 }).reduce((y, _, i) => y.add(i), x)],
  ['a chain into a sum', (x, y) => x.sub(y).square().sum()],
  ['a chain into sums of columns', (x, y) => x.mul(y).sum({ dim: 0 })],
  ['a chain into a selection', (x, y) => x.log1p().maskedSelect(x.gt(y))],
])('%s is one step within 64 KiB', (_, fn) => {
  const plan = op.plan(fn, [a, b]);
  expect(plan.steps).toHaveLength(1);
  expect(plan.workspaceSize).toBeLessThanOrEqual(FUSED_WORKSPACE);
});

const REDUCTIONS =
  'sum nansum prod mean var std amax aminmax argmax all countNonzero norm logsumexp';

test.each(REDUCTIONS.split(' '))('a chain into %s is not written out', (name) => {
  const { dtypes } = op.operators.find((operator) => operator.name === name);
  for (const dtype of ['float16', 'float32', 'complex64'].filter((d) => dtypes.includes(d))) {
    for (const options of [{}, { dim: 0 }, { dim: 1 }]) {
      const plan = op.plan((x, y) => x.to(dtype).mul(y.to(dtype)).exp()[name](options), [a, b]);
      const betweenPasses = 2 * 1024 * Float64Array.BYTES_PER_ELEMENT;
      expect(plan.workspaceSize).toBeLessThanOrEqual(FUSED_WORKSPACE + betweenPasses);
    }
  }
});

/** Sums the repeated squares of `x`, and gives the last of them too. */
function series(x, add) {
  let [term, sum] = [x, x];
  for (let i = 0; i < 256; i++) {
    term = term.square();
    sum = add(sum, term);
  }
  return [term, sum];
}

describe.each([
  ['the sum first', (sum, term) => sum.add(term)],
  ['the term first', (sum, term) => term.add(sum)],
  ['a wider sum', (sum, term) => sum.add(term.to('float64'))],
  ['a scaled term', (sum, term) => sum.add(term.mul(0.5))],
])('a series with %s', (_, add) => {
  test.each([
    ['both results', ([term, sum]) => [term, sum], 0],
    ['both results, swapped', ([term, sum]) => [sum, term], 0],
    ['both reduced', (results) => results.map((result) => result.sum()), 4],
  ])('does not keep its terms for %s', (_, conclude, tensors) => {
    const fn = (x) => conclude(series(x, add));
    expect(op.plan(fn, [a]).workspaceSize).toBeLessThanOrEqual(
      tensors * 4 * a.size + FUSED_WORKSPACE / 4,
    );
    op.scope(() => {
      const x = op.linspace(-1, 1, 300);
      const values = (results) => results.map((result) => result.toArray());
      expect(values(op.plan(fn, [x]).run())).toEqual(values(fn(x)));
    });
  });
});

test.each([8, 100, 2000])('a step with %i values alive keeps to the stated workspace', (alive) => {
  const total = (terms) => terms.reduce((sum, term) => sum.add(term));
  for (const [dtype, width] of Object.entries({ int8: 1, float64: 8, complex128: 16 })) {
    const shares = (x) => {
      const terms = Array.from({ length: alive - 2 }, (_, i) => x.to(dtype).add(i % 100));
      const sum = total(terms);
      return total(terms.map((term) => term.mul(sum)));
    };
    const stated = FUSED_WORKSPACE + (alive - 8) * (256 * width + 8);
    for (const conclude of [(y) => y, (y) => y.sum()]) {
      const routineAlone = op.scope(() => op.plan(conclude, [a.to(dtype)]).workspaceSize);
      const { steps, workspaceSize } = op.plan((x) => conclude(shares(x)), [a]);
      expect(steps).toHaveLength(1);
      expect(workspaceSize).toBeLessThanOrEqual(stated + routineAlone);
    }
  }
});

test('overlap is found among many tensors that are written', () => {
  const windows = (x) => Array.from({ length: 300 }, (_, i) => x.narrow(0, (i * 37) % 900, 5));
  const bump = (views) => views.forEach((view, i) => view.add_(views.at(i - 1).flip([0])));
  const [planned, eager] = [op.arange(1000), op.arange(1000)].map((x) => x.to('int32'));
  const apart = windows(planned).map((view) => view.clone());
  op.plan((...views) => bump(views), apart).run({ inputs: windows(planned) });
  bump(windows(eager));
  expect(planned.toArray()).toEqual(eager.toArray());
});

test('unused work is dropped', () => {
  const fn = (x, y) => {
    x.exp().softmax(1);
    return y.neg();
  };
  expect(op.plan(fn, [a, b]).steps).toMatchObject([{ ops: ['neg'] }]);
});

test.each([
  ['repeated softmax', (x) => [0, 1, 0, 1, 0].reduce((y, dim) => y.softmax(dim).add(1), x)],
  ['residuals', (x) => [0, 1, 2, 3].reduce((y) => y.cumsum(1).softmax(1).add(y), x)],
  [
    'a pyramid',
    (x) => [1, 2, 3, 4].reduce((y) => y.cumsum(0).cumsum(1).index('::2').softmax(1), x),
  ],
])('the workspace of %s is within a tenth of its live bytes', (_, fn) => {
  const { steps, regions, workspaceSize } = op.plan(fn, [a]);
  const liveAt = (step) =>
    regions
      .filter(({ firstStep, lastStep }) => firstStep <= step && step <= lastStep)
      .reduce((sum, { bytes }) => sum + bytes, 0);
  expect(workspaceSize).toBeLessThanOrEqual(1.1 * Math.max(...steps.map((_, i) => liveAt(i))));
  expect(workspaceSize).toBeLessThanOrEqual(3 * 4 * a.size + FUSED_WORKSPACE);
});

test('a run with out and a workspace works in a heap that is full', async () => {
  const tight = await createRuntime({ maxMemory: 4 * 2 ** 20 });
  const [x, out] = [iota(tight, [64, 64]), tight.empty([64, 64])];
  const plan = tight.plan((t) => t.neg().cumsum(1).cumsum(0).neg(), [x]);
  const options = { out, workspace: tight.workspace(plan.workspaceSize) };
  plan.run(options).fill_(0);

  const ballast = [];
  for (let bytes = 2 ** 20; bytes >= 1; bytes /= 2) {
    expect(() => {
      for (;;) ballast.push(tight.workspace(bytes));
    }).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
  }
  expect(plan.run(options).data.at(-1)).toBe((4095 * 4096) / 2);
});

test('late shapes feed operators, reductions and indexSelect', () => {
  const x = iota(op, [2, 3]);
  const fn = (t, least) => {
    const kept = t.maskedSelect(t.ge(least));
    const rows = t.select(1, 2).ge(least).nonzero().select(1, 0);
    return [kept.sub(kept.mean()), kept.sum(), t.indexSelect(0, rows)];
  };
  const least = op.tensor(3);
  const plan = op.plan(fn, [x, least]);
  const values = () => plan.run().map((t) => t.toArray());
  expect(values()).toEqual([[-1, 0, 1], 12, [[3, 4, 5]]]);
  least.fill_(9);
  expect(values()).toEqual([[], 0, []]);
});

test.each([129, 143, 641])(
  'a column broadcasts over ragged rows of %i, and no further',
  (length) => {
    const [rows, size] = [70, 70 * length];
    const [x, column] = [iota(op, [rows, length]), iota(op, [rows, 1])];
    const room = op.full([size + 16], -1);
    op.sub(x, column, { out: room.slice(0, 0, size).view([rows, length]) });
    const expected = (_, i) => (i < size ? i - Math.floor(i / length) : -1);
    expect(room.toTypedArray()).toEqual(Float32Array.from({ length: size + 16 }, expected));
  },
);
