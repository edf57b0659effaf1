// What the fixtures of index and indexPut cannot show: aliasing, refusals in place, and plans.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS, expectRefusal, iota } = require('../support/runtime');

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });
  const ints = (values) => op.tensor(values, { dtype: 'int32' });

  test('basic subscripts give a view, and an array among them a copy', () => {
    const x = iota(op, [2, 3]);
    x.index(1, null, '::2').fill_(-1);
    x.index([0], ':').fill_(9);
    expect(x.toArray()).toEqual([
      [0, 1, 2],
      [-1, 4, -1],
    ]);
  });

  test('typed arrays and bigints are subscripts too', () => {
    const x = iota(op, [2, 3]);
    expect(x.index(-1n, Int16Array.of(2, -3)).toArray()).toEqual([5, 3]);
    expect(x.index([1n, 0n], [2, 2]).toArray()).toEqual([5, 2]);
  });

  test.each([false, true])(
    'a bad index is refused before any write, accumulate: %s',
    (accumulate) => {
      const x = op.zeros([50_000, 2]);
      const rows = op.arange(50_000).indexPut_([-1], 50_000);
      for (const subscripts of [[rows], [rows, 1], [rows.flip([0]).clamp({ max: 5 }), rows]]) {
        const { message } = expectRefusal(op, 'INDEX_OUT_OF_RANGE', () =>
          x.indexPut_(subscripts, 1, { accumulate }),
        );
        expect(message).toMatch(/^indexPut_?: 'index' holds \d+; expected -\d+ or more/);
      }
      expect(x.any().item()).toBe(false);
    },
  );

  test('the values and the indices are read before the target changes', () => {
    const x = ints([1, 2, 3, 0]);
    expect(x.indexPut_([x], x.flip([0])).toArray()).toEqual([1, 0, 3, 2]);
    expect(x.indexPut_([[1, 2, 3]], x.index(':3'), { accumulate: true }).toArray()).toEqual([
      1, 1, 3, 5,
    ]);
  });

  test('an array of values is converted as op.tensor would', () => {
    const [bytes, wide] = [op.zeros([1], { dtype: 'uint8' }), op.zeros([2], { dtype: 'uint64' })];
    expectRefusal(op, 'INVALID_ARGUMENT', () => bytes.indexPut_([[0]], [300]));
    expect(wide.indexPut_([], [2n ** 63n + 1n, 1]).toArray()).toEqual([2n ** 63n + 1n, 1n]);
  });

  test('a refusal counts dimensions as the input does, and floats are no indices', () => {
    const x = op.ones([2, 3, 4]);
    expect(() => x.index(0, [5])).toThrow('below 3, the size of dimension 1');
    expect(() => x.index(null, x.index('..., 0').gt(0), [9])).toThrow('of dimension 2');
    expect(() => x.index(0, 0, [true])).toThrow('for dimension 2');
    expectRefusal(op, 'UNSUPPORTED_DTYPE', () => x.index(Float64Array.of(0)));
    expect(x.index().shape).toEqual([2, 3, 4]);
  });

  test('a write goes through a view, and not through an expanded one', () => {
    const x = op.zeros([2, 3]);
    x.T.index('::-1').indexPut_(
      [
        [0, 2],
        [1, 0],
      ],
      [7, 8],
    );
    expect(x.toArray()).toEqual([
      [8, 0, 0],
      [0, 0, 7],
    ]);
    const expanded = op.zeros([1]).expand([3]);
    expect(() => expanded.indexPut_([[0]], 1)).toThrow(/^indexPut/);
  });

  test('a plan reads its indices and masks on every run', () => {
    const [x, rows] = [iota(op, [3, 2]), ints([0, 0])];
    const plan = op.plan(
      (a, i) => [a.index(i, [1, 0]), a.index(a.index(':, 0').gt(i.sum()))],
      [x, rows],
    );
    const run = () => plan.run().map((result) => result.toArray());
    expect(run()).toEqual([
      [1, 0],
      [
        [2, 3],
        [4, 5],
      ],
    ]);
    rows.write(Int32Array.of(2, 1));
    expect(run()).toEqual([[5, 2], [[4, 5]]]);
    rows.fill_(3);
    expectRefusal(op, 'INDEX_OUT_OF_RANGE', () => plan.run());
  });

  test('a plain array serves for indices and for q', () => {
    const x = iota(op, [2, 3]);
    expect(x.indexSelect(1, [2]).toArray()).toEqual([[2], [5]]);
    expect(x.gather(1, [[2], [0]]).toArray()).toEqual([[2], [3]]);
    expect(
      op
        .zeros([3])
        .scatterAdd_(0, [2, 2], op.ones([2]))
        .toArray(),
    ).toEqual([0, 0, 2]);
    expect(x.quantile([0, 0.5, 1]).toArray()).toEqual([0, 2.5, 5]);
    const { message } = expectRefusal(op, 'INVALID_ARGUMENT', () => x.indexSelect(1, [0.5]));
    expect(message).toBe("indexSelect: 'index' holds 0.5; expected integers");
  });

  test('view shares storage, and refuses to copy', () => {
    const x = op.zeros([2, 2]);
    x.view('int32').view([4]).indexPut_([1], 0x3f800000);
    expect(x.toArray()).toEqual([
      [0, 1],
      [0, 0],
    ]);
    const { T } = x;
    expect(expectRefusal(op, 'SHAPE_MISMATCH', () => T.view([4])).message).toMatch(/use reshape/);
    expectRefusal(op, 'SHAPE_MISMATCH', () => T.view('uint8'));
  });

  test('T reverses the dimensions, and mT swaps the last two', () => {
    const [x, vector] = [iota(op, [2, 3, 4]), iota(op, [3])];
    expect([x.T.strides, x.mT.strides, vector.T.shape]).toEqual([[1, 4, 12], [12, 1, 4], [3]]);
    expectRefusal(op, 'SHAPE_MISMATCH', () => vector.mT);
  });

  describe('rows picked by a mask', () => {
    function pipeline(features, boxes, weights, threshold) {
      const mask = features.index(':, 0').gt(threshold);
      const [rows, kept] = [features.index(mask), boxes.index(mask)];
      const logits = rows.matmul(weights);
      const best = logits.topk(2);
      const scores = best.values.index(':, 0');
      const survivors = op.nms(kept, scores, 0.3);
      return {
        sorted: scores.sort({ descending: true }).values,
        gathered: logits.gather(1, best.indices),
        table: op.cat([kept, best.values], { dim: 1 }).index(survivors),
        stacked: op.cat([rows, features]),
        gram: rows.T.matmul(rows),
      };
    }

    test('go through matmul, sort, topk, cat, gather and nms in one plan', () => {
      // Whole numbers, so that the order of a sum does not show.
      const whole = (high, shape, seed) => op.randint(0, high, shape, { seed }).to('float32');
      const corners = whole(50, [200, 2], 2);
      const boxes = op.cat([corners, corners.add(20)], { dim: 1 });
      const inputs = [whole(100, [200, 6], 1), boxes, whole(9, [6, 5], 3), op.tensor(0)];
      const plan = op.plan(pipeline, inputs);
      const counts = [-1, 50, 98, 100].map((threshold) => {
        inputs[3].fill_(threshold);
        const planned = plan.run();
        expect(JSON.stringify(planned)).toBe(JSON.stringify(pipeline(...inputs)));
        return planned.sorted.size;
      });
      expect([counts[0], new Set(counts).size, counts[3]]).toEqual([200, 4, 0]);
    });

    test.each([
      ['shape', (rows) => rows.shape],
      ['iterator', (rows) => [...rows]],
      ['matmul', (rows) => rows.matmul(rows.T)],
    ])('are refused by %s, which needs their number', (name, use) => {
      const x = op.ones([4, 2]);
      const planning = () => op.plan((a) => void use(a.index(a.index(':, 0').gt(0))), [x]);
      const { message } = expectRefusal(op, 'INVALID_ARGUMENT', planning);
      expect(message).toMatch(new RegExp(`^${name}: .*known only when the plan runs`));
    });
  });
});
