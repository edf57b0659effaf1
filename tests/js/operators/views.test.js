// Chains of random views against a model that tracks, for each element, where it lives.
const fc = require('fast-check');
const { createRuntime } = require('oplane');
const { sizeOf } = require('../support/dtypes');
const { positionsOf, rowMajor } = require('../support/layouts');
const { ENGINE_PLATFORMS, expectRefusal, iota } = require('../support/runtime');

const SETTINGS = { seed: 1, numRuns: 300 };

/** Every index of a shape, in row-major order. */
function indicesOf(shape) {
  return shape.reduce(
    (heads, extent) =>
      heads.flatMap((head) => Array.from({ length: extent }, (_, i) => [...head, i])),
    [[]],
  );
}

/** A model `{ shape, cells }` of `shape` whose element at `index` is the old one at `from(index)`. */
function remap(model, shape, from) {
  const strides = rowMajor(model.shape);
  const flat = (index) => index.reduce((sum, i, dim) => sum + i * strides[dim], 0);
  return { shape, cells: indicesOf(shape).map((index) => model.cells[flat(from(index))]) };
}

// Each takes a tensor, its model and three arbitrary naturals, and returns both after the view, or
// nothing where the view does not apply. `dim` is in range, and `signed` is the same counted from the end.
const VIEWS = {
  transpose(t, model, { dim, signed, a }) {
    const other = a % t.ndim;
    const swap = (list) => list.with(dim, list[other]).with(other, list[dim]);
    return [t.transpose(signed, other), remap(model, swap(model.shape), swap)];
  },
  permute(t, model, { a }) {
    const dims = model.shape.map((_, i) => (i + a) % t.ndim);
    const shape = dims.map((dim) => model.shape[dim]);
    return [t.permute(dims), remap(model, shape, (i) => dims.map((_, d) => i[dims.indexOf(d)]))];
  },
  slice(t, model, { dim, signed, a, b, c }) {
    const [start, end, step] = [(a % 7) - 4, (b % 12) - 2, 1 + (c % 3)];
    const kept = [...Array(model.shape[dim]).keys()]
      .slice(start, end)
      .filter((_, i) => i % step === 0);
    const from = (index) => index.with(dim, kept[index[dim]]);
    return [
      t.slice(signed, start, end, step),
      remap(model, model.shape.with(dim, kept.length), from),
    ];
  },
  select(t, model, { dim, signed, a, b }) {
    const extent = model.shape[dim];
    if (extent === 0) return undefined;
    const from = (index) => index.toSpliced(dim, 0, a % extent);
    const position = (a % extent) - (b % 2) * extent;
    return [t.select(signed, position), remap(model, model.shape.toSpliced(dim, 1), from)];
  },
  flip(t, model, { dim, signed }) {
    const from = (index) => index.with(dim, model.shape[dim] - 1 - index[dim]);
    return [t.flip([signed]), remap(model, model.shape, from)];
  },
  unsqueeze: (t, model, { dim }) => [
    t.unsqueeze(dim),
    { ...model, shape: model.shape.toSpliced(dim, 0, 1) },
  ],
  squeeze(t, model, { dim, signed }) {
    const shape = model.shape[dim] === 1 ? model.shape.toSpliced(dim, 1) : model.shape;
    return [t.squeeze(signed), { ...model, shape }];
  },
  unfold(t, model, { dim, signed, a, b }) {
    const extent = model.shape[dim];
    if (extent === 0) return undefined;
    const size = 1 + (a % extent);
    const step = size + (b % 2);
    const shape = [...model.shape.with(dim, Math.floor((extent - size) / step) + 1), size];
    const from = (index) => index.slice(0, -1).with(dim, index[dim] * step + index.at(-1));
    return [t.unfold(signed, size, step), remap(model, shape, from)];
  },
};

// These may copy or repeat elements, so they are not written through.
const READ_ONLY_VIEWS = {
  expand(t, model) {
    const shape = [2, ...model.shape.map((extent) => (extent === 1 ? 3 : extent))];
    const from = (index) => index.slice(1).map((i, dim) => (model.shape[dim] === 1 ? 0 : i));
    return [t.expand(shape), remap(model, shape, from)];
  },
  reshape(t, model, { a }) {
    const rows = [4, 3, 2, 1].slice(a % 4).find((count) => t.size % count === 0);
    return [t.reshape([rows, t.size / rows]), { ...model, shape: [rows, t.size / rows] }];
  },
};

function chains(views) {
  const step = fc.record({
    view: fc.constantFrom(...Object.keys(views)),
    ...Object.fromEntries(['d', 'a', 'b', 'c'].map((key) => [key, fc.nat(99)])),
  });
  return fc.record({
    shape: fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 4 }),
    dtype: fc.constantFrom('int16', 'float32', 'float64', 'complex128'),
    steps: fc.array(step, { maxLength: 4 }),
  });
}

function follow(op, { shape, dtype, steps }) {
  const base = iota(op, shape, dtype);
  let [view, model] = [base, { shape, cells: [...Array(sizeOf(shape)).keys()] }];
  for (const step of steps) {
    if (view.ndim === 0) break;
    const dim = step.d % view.ndim;
    const signed = step.d < 50 ? dim : dim - view.ndim;
    const apply = VIEWS[step.view] ?? READ_ONLY_VIEWS[step.view];
    [view, model] = apply(view, model, { ...step, dim, signed }) ?? [view, model];
  }
  return { base, view, model };
}

const numbers = (t) => [...t.to('float64').toTypedArray()];

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });
  const holds = (arbitrary, check) =>
    fc.assert(
      fc.property(arbitrary, (value) => op.scope(() => check(value))),
      SETTINGS,
    );

  test('a view reads the elements that the model predicts', () => {
    holds(chains({ ...VIEWS, ...READ_ONLY_VIEWS }), (chain) => {
      const { view, model } = follow(op, chain);
      expect(view.shape).toEqual(model.shape);
      expect(numbers(view)).toEqual(model.cells);
      const mask = op.tensor(
        model.cells.map((cell) => cell % 3 === 0),
        { shape: model.shape, dtype: 'bool' },
      );
      expect(numbers(view.maskedSelect(mask))).toEqual(
        model.cells.filter((cell) => cell % 3 === 0),
      );
      expect(view.log1p().toTypedArray()).toEqual(view.clone().log1p().toTypedArray());
    });
  });

  test('writing through a view changes those elements and no others', () => {
    holds(chains(VIEWS), (chain) => {
      const { base, view, model } = follow(op, chain);
      const expected = numbers(base);
      const values = model.cells.map((_, i) => -1 - i);
      view.copy_(op.tensor(values, { shape: model.shape }));
      model.cells.forEach((cell, i) => (expected[cell] = values[i]));
      expect(numbers(base)).toEqual(expected);
      view.fill_(7);
      model.cells.forEach((cell) => (expected[cell] = 7));
      expect(numbers(base)).toEqual(expected);
    });
  });

  test('an output that overlaps an input behaves as if the input were read first', () => {
    const layout = fc.record({
      rowStep: fc.constantFrom(1, 2, -1),
      reversed: fc.boolean(),
      transposed: fc.boolean(),
      shift: fc.nat(9),
    });
    const shape = fc.tuple(fc.integer({ min: 1, max: 5 }), fc.constantFrom(1, 3, 17, 1100));
    holds(fc.tuple(shape, layout, layout), ([[rows, columns], ...layouts]) => {
      const middle = 3 * rows * columns;
      const base = iota(op, [2 * middle + 10], 'int32');
      const [source, target] = layouts.map(({ rowStep, reversed, transposed, shift }) => {
        const [outer, inner] = transposed ? [1, 2 * rows] : [columns, 1];
        const strides = [outer * rowStep, reversed ? -inner : inner];
        const span = { shape: [rows, columns], strides, offset: middle + shift };
        return { cells: positionsOf(span), view: base.asStrided(span.shape, strides, span.offset) };
      });
      const expected = base.toTypedArray();
      target.cells.forEach((cell, i) => (expected[cell] = source.cells[i] | 1));
      op.bitwiseOr(source.view, 1, { out: target.view });
      expect(base.toTypedArray().findIndex((value, i) => value !== expected[i])).toBe(-1);
    });
  });
});

describe('single views', () => {
  let op;
  let t;
  beforeAll(async () => {
    op = await createRuntime();
    t = iota(op, [2, 3, 4]);
  });

  test.each([
    ['1, 2, 3', [], [23]],
    ['-1, -1', [4], [20, 21, 22, 23]],
    ['..., 1', [2, 3], [1, 5, 9, 13, 17, 21]],
    ['0, ..., ::-1, 0:3', [3, 3], [8, 9, 10, 4, 5, 6, 0, 1, 2]],
    [':, 1:, ::3', [2, 2, 2], [4, 7, 8, 11, 16, 19, 20, 23]],
    ['0, 0, 2::-2', [2], [2, 0]],
    ['0, 0, -2:99', [2], [2, 3]],
    ['0, 0, :0:-1', [3], [3, 2, 1]],
    ['0, 2:1', [0, 4], []],
  ])('index(%j) follows NumPy', (text, shape, values) => {
    const view = t.index(text);
    expect([view.shape, numbers(view)]).toEqual([shape, values]);
  });

  test('unfold may overlap its windows', () => {
    expect(numbers(iota(op, [4]).unfold(0, 3, 1))).toEqual([0, 1, 2, 1, 2, 3]);
  });

  test('expand keeps an extent given as -1', () => {
    expect(t.expand([5, -1, 3, -1]).shape).toEqual([5, 2, 3, 4]);
  });

  test.each([
    ['reshape', [[5, 5]]],
    ['reshape', [[-1, -1]]],
    ['reshape', [[-1, 5]]],
    ['permute', [[0, 1]]],
    ['permute', [[0, 1, 1]]],
    ['transpose', [0, 3]],
    ['transpose', [0, -4]],
    ['transpose', [0, 0.5]],
    ['slice', [0, 0, 2, 0]],
    ['select', [0, 2]],
    ['select', [0, -3]],
    ['select', [0, 2 ** 32]],
    ['expand', [[2, 6, 4]]],
    ['expand', [[3, 4]]],
    ['expand', [[1, 1, 1, 1, 1, 1, 2, 3, 4]]],
    ['squeeze', [3]],
    ['unsqueeze', [4]],
    ['flip', [[0, 0]]],
    ['unfold', [2, 5, 1]],
    ['unfold', [2, 2, 0]],
    ['asStrided', [[25], [1], 0]],
    ['asStrided', [[2], [-1], 0]],
    ['asStrided', [[2], [2 ** 30], 0]],
    ['asStrided', [[3], [2 ** 52], 0]],
    ['index', ['0, 0, 0, 0']],
    ['index', ['..., ...']],
    ['index', ['::0']],
    ['index', ['2']],
    ['index', ['a:b']],
  ])('%s refuses %j', (method, args) => {
    expectRefusal(op, expect.any(String), () => t[method](...args));
  });
});
