// Indexing at sizes that span several tiles and tasks, and with lengths found while a plan runs.
const fc = require('fast-check');
const { createRuntime } = require('oplane');
const { firstDifference } = require('../support/compare');
const { sizeOf } = require('../support/dtypes');
const { rowMajor } = require('../support/layouts');
const { ENGINE_PLATFORMS, expectRefusal, iota } = require('../support/runtime');

const scrambled = (length, bound) =>
  Int32Array.from({ length }, (_, i) => (Math.imul(i + 1, 0x9e3779b1) >>> 9) % bound);

/** For each position of `shape`, that in `tableShape` with `indexAt(position, coordinate)` along `dim`. */
function placesOf(shape, tableShape, dim, indexAt) {
  const [strides, tableStrides] = [rowMajor(shape), rowMajor(tableShape)];
  return Int32Array.from({ length: sizeOf(shape) }, (_, position) => {
    let place = 0;
    for (let d = 0; d < shape.length; d++) {
      const coordinate = Math.floor(position / strides[d]) % shape[d];
      place += tableStrides[d] * (d === dim ? indexAt(position, coordinate) : coordinate);
    }
    return place;
  });
}

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });
  const ints = (values) => op.tensor(values, { dtype: 'int32' });

  test('indexSelect, gather, scatter and scatterAdd agree with loops', () => {
    const size = fc.constantFrom(1, 2, 3, 5, 17, 70, 300, 17000);
    const shapes = fc.array(size, { minLength: 1, maxLength: 4 }).filter((s) => sizeOf(s) < 60000);
    const indexTypes = fc.constantFrom('int32', 'int64');
    const check = (shape, anyDim, bound, indexType) => {
      const dim = anyDim % shape.length;
      const tableShape = shape.with(dim, bound);
      const table = op.arange(sizeOf(tableShape), { dtype: 'int32' }).reshape(tableShape);
      const values = scrambled(sizeOf(shape), bound);
      const index = op.tensor(values, { shape }).to(indexType);

      const vector = index.reshape([-1]).slice(0, 0, shape[dim]);
      const rows = placesOf(shape, tableShape, dim, (_, coordinate) => values[coordinate]);
      expect(firstDifference(table.indexSelect(dim, vector), rows)).toBe(-1);
      const places = placesOf(shape, tableShape, dim, (position) => values[position]);
      expect(firstDifference(table.gather(dim, index), places)).toBe(-1);

      const src = op.arange(places.length, { dtype: 'int32' }).reshape(shape);
      const [put, added] = [table.toTypedArray(), table.toTypedArray()];
      places.forEach((place, position) => {
        put[place] = position;
        added[place] += position;
      });
      expect(firstDifference(table.scatter(dim, index, src), put)).toBe(-1);
      expect(firstDifference(table.scatterAdd(dim, index, src), added)).toBe(-1);
    };
    fc.assert(
      fc.property(shapes, fc.nat(3), fc.integer({ min: 1, max: 4 }), indexTypes, (...choice) =>
        op.scope(() => check(...choice)),
      ),
      { seed: 1, numRuns: 40 },
    );
  });

  test('indexSelect moves rows of any byte length', () => {
    for (const length of [1, 2, 3, 4, 5, 8, 9, 16, 17, 63, 64, 65, 1023, 1024, 70000]) {
      const bytes = Uint8Array.from(scrambled(3 * length, 256));
      const row = (i) => [...bytes.subarray(i * length, (i + 1) * length)];
      const result = op.tensor(bytes, { shape: [3, length] }).indexSelect(0, ints([2, 0]));
      expect(firstDifference(result, [...row(2), ...row(0)])).toBe(-1);
    }
  });

  test.each(['int32', 'int64'])('a stray %s index anywhere leaves the target alone', (dtype) => {
    const x = iota(op, [40]);
    const out = op.zeros([40]);
    const strays = dtype === 'int32' ? [-1, 40] : [-1, 40, 2 ** 32];
    for (let position = 0; position < 40; position++) {
      for (const stray of strays) {
        const index = op.tensor(Array(40).fill(39).with(position, stray), { dtype });
        for (const call of [
          () => x.indexSelect(0, index, { out }),
          () => x.gather(0, index, { out }),
          () => x.scatter(0, index, 1, { out }),
          () => out.scatterAdd_(0, index, x),
        ]) {
          expect(expectRefusal(op, 'INDEX_OUT_OF_RANGE', call).message).toContain(
            `holds ${stray};`,
          );
        }
      }
    }
    expect(out.toArray()).toEqual(Array(40).fill(0));
  });

  test('masks that span several tasks keep their order', () => {
    const shape = [1009, 91, 3];
    const truths = scrambled(sizeOf(shape), 2);
    const mask = op.tensor(truths, { shape }).to('bool');
    const x = op.arange(truths.length, { dtype: 'int32' }).reshape(shape);
    const positions = x.toTypedArray().filter((i) => truths[i]);
    expect(firstDifference(x.maskedSelect(mask), positions)).toBe(-1);

    const coordinates = [...positions].flatMap((i) => [(i / 273) | 0, ((i / 3) | 0) % 91, i % 3]);
    expect(firstDifference(mask.nonzero(), coordinates)).toBe(-1);

    let next = 0;
    const numbered = truths.map((truth, i) => (truth ? next++ : i));
    expect(firstDifference(x.maskedScatter(mask, x), numbered)).toBe(-1);
  });

  test('nonzero fills only the rows of `out` that it finds', () => {
    const out = op.full([4, 2], 9, { dtype: 'int32' });
    expect(op.eye(2).nonzero({ out }).shape).toEqual([2, 2]);
    expect(firstDifference(out, [0, 0, 1, 1, 9, 9, 9, 9])).toBe(-1);
  });

  test('an index, a source and the target may be one tensor', () => {
    const x = ints([2, 0, 3, 1]);
    expect(x.indexSelect(0, x, { out: x }).toArray()).toEqual([3, 2, 1, 0]);
    expect(x.scatterAdd_(0, x, x).toArray()).toEqual([3, 3, 3, 3]);
  });

  describe('with late lengths', () => {
    const planned = (fn, keep = [false, true, false, true]) =>
      op.plan(fn, [iota(op, [4, 2], 'int32'), op.tensor(keep)]);
    const kept = (mask) => mask.nonzero().select(1, 0);

    test.each([
      ['the index of empty rows', (x, m) => op.zeros([4, 0]).indexSelect(0, kept(m)), [2, 0], []],
      ['the index', (x, m) => x.indexSelect(0, kept(m)), [2, 2], [2, 3, 6, 7]],
      ['an inner index', (x, m) => x.transpose(0, 1).indexSelect(1, kept(m)), [2, 2], [2, 6, 3, 7]],
      [
        'a strided index',
        (x, m) => x.indexSelect(0, m.reshape([2, 2]).nonzero().select(1, 1)),
        [2, 2],
        [2, 3, 2, 3],
      ],
      ['the input', (x, m) => kept(m).indexSelect(0, ints([1, 1, 0])), [3], [3, 3, 1]],
      [
        'the other dimension',
        (x, m) => x.indexSelect(0, kept(m)).indexSelect(1, ints([1])),
        [2, 1],
        [3, 7],
      ],
      ['both', (x, m) => kept(m).indexSelect(0, kept(m.slice(0, 0, 2))), [1], [3]],
      [
        'the input of nonzero',
        (x, m) => x.maskedSelect(m.flip([0]).unsqueeze(1)).nonzero(),
        [3, 1],
        [1, 2, 3],
      ],
      ['the model of onesLike', (x, m) => op.onesLike(kept(m)), [2], [1, 1]],
    ])('as %s', (_, fn, shape, values) => {
      const result = planned(fn).run();
      expect(result.shape).toEqual(shape);
      expect(firstDifference(result, values)).toBe(-1);
    });

    test('of zero', () => {
      const plan = planned((x, m) => x.indexSelect(0, kept(m)), Array(4).fill(false));
      expect(plan.run().shape).toEqual([0, 2]);
    });

    test('an index is held to the length, not the capacity', () => {
      const index = ints([2]);
      const plan = planned((x, m) => kept(m).indexSelect(0, index));
      expectRefusal(op, 'INDEX_OUT_OF_RANGE', () => plan.run());
    });

    test.each([
      ['pad', (t) => t.pad([1, 1])],
      ['roll', (t) => t.roll(1)],
      ['split', (t) => t.split(1)],
      ['indexSelect', (t) => t.unsqueeze(0).indexSelect(0, t)],
    ])('%s refuses what needs the length', (name, fn) => {
      expect(() => planned((x, m) => fn(kept(m)))).toThrow(new RegExp(`^${name}: .*plan runs`));
    });
  });
});
