// Small writes and look-ups in large tensors, and windows over long ones: the right results, from
// a workspace that follows the job.
const { createRuntime } = require('oplane');
const { Dice } = require('../../reliability/support/dice');
const { firstDifference, mismatch } = require('../support/compare');
const { ALL, COMPLEXES } = require('../support/dtypes');
const { HostTensor, readResult } = require('../support/host');
const { LAYOUTS, place, spread } = require('../support/layouts');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

const REALS = ALL.filter((dtype) => !COMPLEXES.includes(dtype));

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });
  const dice = new Dice();
  const seeded = () => ({ seed: dice.below(1000) });
  const ints = (values) => op.tensor(values, { dtype: 'int32' });
  const expectSame = (actual, expected) =>
    expect(mismatch(readResult(actual), readResult(expected))).toBeUndefined();

  /** Checks that a plan of `call` stays within `bytes`, and that it does the whole job in them. */
  function runWithin(bytes, call) {
    const plan = op.plan(call, []);
    expect(plan.workspaceSize).toBeLessThanOrEqual(bytes);
    const result = plan.run();
    plan.dispose();
    return result;
  }

  describe('a write in place', () => {
    const WRITES = {
      scatter: (x, index, src, suffix) => x[`scatter${suffix}`](1, index, src),
      scatterAdd: (x, index, src, suffix) => x[`scatterAdd${suffix}`](1, index, src),
      multiply: (x, index, src, suffix) =>
        x[`scatter${suffix}`](1, index, src, { reduce: 'multiply' }),
    };

    test.each(ALL)('changes only its places in any view of %s', (dtype) => {
      const [rows, columns, used] = [3, 2000, 4];
      const host = HostTensor.read(
        op
          .rand([rows, columns], seeded())
          .mul(200)
          .floor()
          .div(dtype.includes('int') ? 1 : 7)
          .to(dtype),
      );
      const src = op.rand([2, 6], seeded()).mul(4).to(dtype);
      const index = ints(dice.list(2, () => dice.list(6, () => dice.below(used))));
      for (const write of Object.values(WRITES)) {
        // In a table this narrow, the whole of a narrow dtype is widened.
        const whole = host.upload(op);
        whole.slice(1, 0, used).copy_(write(whole.slice(1, 0, used), index, src, ''));
        const layout = dice.pick(Object.keys(LAYOUTS));
        const [eager, planned] = [0, 1].map(() => place(op, host, layout));
        write(eager.view, index, src, '_');
        runWithin(4096, () => void write(planned.view, index, src, '_'));
        const expected = spread(HostTensor.read(whole), layout);
        const stray = ints([[0, columns]]);
        expectRefusal(op, 'INDEX_OUT_OF_RANGE', () => write(eager.view, stray, src, '_'));
        for (const { base } of [eager, planned])
          expect(mismatch(HostTensor.read(base), expected)).toBeUndefined();
      }
    });

    test('rounds a sum of halves once', () => {
      const x = op.full([5000], 2048, { dtype: 'float16' });
      x.scatterAdd_(0, ints([7, 9, 7, 7, 7]), op.ones([5], { dtype: 'float16' }));
      expect(x.slice(0, 7, 10).toArray()).toEqual([2052, 2048, 2048]);
    });

    test.each(Object.keys(LAYOUTS))('follows a mask through a %s view', (layout) => {
      const x = op.rand([300, 7, 31], seeded());
      const [mask, source] = [x.gt(0.7), op.rand([x.size], seeded())];
      const { view } = place(op, HostTensor.read(x), layout);
      runWithin(64 << 10, () => void view.maskedScatter_(mask, source));
      const values = source.toTypedArray().values();
      const truths = mask.toTypedArray();
      const expected = x.toTypedArray().map((old, i) => (truths[i] ? values.next().value : old));
      expect(firstDifference(view, expected)).toBe(-1);
    });

    test('reads a source that it overlaps first, even one that overlaps only when it runs', () => {
      const [x, index] = [ints([1, 2, 3, 4]), ints([1, 2, 3])];
      const plan = op.plan((t, src) => void t.scatter_(0, index, src), [x, ints([0, 0, 0])]);
      plan.run({ inputs: [x, x.slice(0, 0, 3)] });
      expect(x.toArray()).toEqual([1, 1, 2, 3]);
      op.plan(() => void x.maskedScatter_(x.flip([0]).gt(1), x.flip([0]).add(4)), []).run();
      expect(x.toArray()).toEqual([7, 6, 2, 3]);
    });

    test('leaves what a plan read before it as it was', () => {
      const x = ints([1, 2, 3]);
      const steps = () => {
        const y = x.add(10);
        const before = y.mul(2);
        const changed = y.scatter(0, ints([1]), 5);
        y.copy_(changed).scatter_(0, ints([0]), 0);
        return [before, changed, y].map((t) => t.add(0));
      };
      expect(
        op
          .plan(steps, [])
          .run()
          .map((t) => t.toArray()),
      ).toEqual([
        [22, 24, 26],
        [11, 5, 13],
        [0, 5, 13],
      ]);
    });

    test('of nothing takes no steps', () => {
      const x = op.ones([1000]);
      expect(op.plan(() => void x.scatter_(0, ints([]), 2), []).steps).toEqual([]);
    });
  });

  describe('a look-up', () => {
    test.each(REALS)('searches any view of %s where it lies', (dtype) => {
      const values = op.randn([2, 3, 3000], seeded()).mul(40).round();
      values.index('..., :2').copy_(op.tensor([NaN, -Infinity]));
      const unsorted = values.to(dtype);
      const { values: sorted, indices } = unsorted.sort();
      const asked = dice.pick([unsorted, values.add(0.5), values.to('int16')]);
      const few = asked.index('..., :70');
      const view = (t) => place(op, HostTensor.read(t), dice.pick(Object.keys(LAYOUTS))).view;
      for (const right of [false, true]) {
        // For this many values the whole sequence becomes keys, as in the fixtures.
        const expected = op.searchsorted(sorted, asked, { right }).index('..., :70');
        const [sequence, shuffled, sorter] = [sorted, unsorted, indices].map(view);
        expectSame(
          runWithin(24 << 10, () => op.searchsorted(sequence, few, { right })),
          expected,
        );
        expectSame(
          runWithin(24 << 10, () => op.searchsorted(shuffled, few, { right, sorter })),
          expected,
        );
      }
    });

    test('searches a late sequence, and refuses a stray sorter before it writes', () => {
      const [x, limit] = [op.arange(9000, { dtype: 'int32' }), op.tensor(0)];
      const plan = op.plan(() => op.searchsorted(x.maskedSelect(x.lt(limit)), 4000.5), []);
      for (const [length, expected] of [
        [0, 0n],
        [1, 1n],
        [5000, 4001n],
      ]) {
        limit.fill_(length);
        expect(plan.run().item()).toBe(expected);
      }
      const options = { sorter: x.to('int64').add(2 ** 32), out: ints(-1), outInt32: true };
      expectRefusal(op, 'INDEX_OUT_OF_RANGE', () => op.searchsorted(x, 5, options));
      expect(options.out.item()).toBe(-1);
    });

    test('gathers from a view without copying it', () => {
      const x = op.arange(60000, { dtype: 'int32' }).reshape([200, 300]).transpose(0, 1);
      const found = runWithin(1024, () => [
        x.gather(0, ints([[5]]), { sparseGrad: false }),
        x.indexSelect(0, ints([5])),
      ]);
      expect([found[0].item(), found[1].index('0, 2').item()]).toEqual([5, 605]);
    });
  });

  describe('windows', () => {
    const USES = {
      median: (x) => x.median({ dim: -1 }),
      quantile: (x) => x.quantile(op.tensor([0.1, 0.75]), { dim: -1 }),
      sort: (x) => x.sort({ descending: true }),
      argsort: (x) => x.argsort(),
      topk: (x) => x.topk(3),
    };
    // The same rows, laid out so that they are all ordered together.
    const acrossMemory = (x) => x.transpose(0, -1).contiguous().transpose(0, -1);

    test.each([
      ['float32', [900], 501, 7],
      ['float64', [2, 600], 3, 1],
      ['float16', [3, 200], 40, 3],
      ['uint32', [300], 64, 1],
      ['int8', [40008], 40001, 1],
    ])('of %s %j, %i long, give what a copy of them does', (dtype, shape, size, step) => {
      const signal = op.randn(shape, seeded()).mul(30).round();
      signal.index('..., 20').fill_(NaN);
      const windows = signal.to(dtype).unfold(-1, size, step);
      for (const [name, use] of Object.entries(USES)) {
        if (name !== 'quantile' || dtype.includes('float'))
          expectSame(use(windows), use(acrossMemory(windows)));
      }
    });

    test.each(Object.keys(USES))('need room for a few in %s, computed ones too', (name) => {
      const windows = op.empty([200_000]).unfold(0, 501, 1);
      const firstOf = (result) => result.values ?? result;
      for (const rows of [() => windows, () => windows.sub(1).abs()]) {
        const plan = op.plan(() => firstOf(USES[name](rows())), []);
        // A quantile holds the two ends of each of its results.
        const ends = name === 'quantile' ? 16 * windows.shape[0] : 0;
        expect(plan.workspaceSize - ends).toBeLessThan(64 << 10);
        plan.dispose();
      }
    });
  });
});
