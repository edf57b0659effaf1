// Layers too large for fixtures: across the edges of tiles, blocks and tasks. Small integers make
// every sum exact, so any order gives what a plain loop does.
const { createRuntime } = require('oplane');
const { Dice } = require('../../reliability/support/dice');
const { firstDifference } = require('../support/compare');
const { sizeOf } = require('../support/dtypes');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

const integers = (dice, shape, range = 5) =>
  Float32Array.from({ length: sizeOf(shape) }, () => dice.below(range) - (range >> 1));

/** For each window along one dimension, its `[tap, position]` pairs that lie in the input. */
function windowsOf(size, taps, stride, padding, dilation) {
  const length = Math.floor((size + 2 * padding - dilation * (taps - 1) - 1) / stride) + 1;
  return Array.from({ length }, (_, window) =>
    Array.from({ length: taps }, (_, tap) => [
      tap,
      window * stride + tap * dilation - padding,
    ]).filter(([, position]) => position >= 0 && position < size),
  );
}

/** The same over a plane, with row-major taps and positions. */
function planeWindows([height, width], [high, wide], { stride = 1, padding = 0, dilation = 1 }) {
  const along = (dim, size, taps) =>
    windowsOf(size, taps, ...[stride, padding, dilation].map((value) => value[dim] ?? value));
  const columns = along(1, width, wide);
  return along(0, height, high).flatMap((row) =>
    columns.map((column) =>
      Int32Array.from(
        row.flatMap(([i, y]) => column.flatMap(([j, x]) => [i * wide + j, y * width + x])),
      ),
    ),
  );
}

function convolved(x, [images, all, ...plane], w, [filters, channels, ...taps], options) {
  const windows = planeWindows(plane, taps, options);
  const [area, terms] = [sizeOf(plane), sizeOf(taps)];
  const perGroup = filters / (options.groups ?? 1);
  return Float64Array.from({ length: images * filters * windows.length }, (_, i) => {
    const window = windows[i % windows.length];
    const filter = Math.floor(i / windows.length) % filters;
    const image = Math.floor(i / windows.length / filters);
    let sum = 0;
    for (let c = 0; c < channels; c++) {
      const from = (image * all + Math.floor(filter / perGroup) * channels + c) * area;
      const weights = (filter * channels + c) * terms;
      for (let k = 0; k < window.length; k += 2)
        sum += w[weights + window[k]] * x[from + window[k + 1]];
    }
    return sum;
  });
}

function pooled(x, [channels, ...plane], taps, options, fold) {
  const windows = planeWindows(plane, taps, options).map((pairs) => pairs.filter((_, k) => k % 2));
  return Array.from({ length: channels }, (_, channel) =>
    windows.map((window) => fold(Array.from(window, (at) => x[channel * sizeOf(plane) + at]))),
  ).flat();
}

function attended(q, k, v, [queries, keys, depth], isVisible) {
  const row = (data, i) => Array.from(data.subarray(i * depth, (i + 1) * depth));
  return Array.from({ length: queries }, (_, i) => {
    const weights = Array.from({ length: keys }, (_, j) => {
      const score = row(q, i).reduce((sum, x, d) => sum + x * k[j * depth + d], 0);
      return isVisible(i, j) ? Math.exp(score / Math.sqrt(depth)) : 0;
    });
    const total = weights.reduce((a, b) => a + b) || 1;
    return row(q, i).map(
      (_, d) => weights.reduce((sum, w, j) => sum + w * v[j * depth + d], 0) / total,
    );
  }).flat();
}

// prettier-ignore
const CONVOLUTIONS = [
  ['several blocks of channels', [1, 40, 19, 23], [18, 40, 3, 3], { padding: 1 }],
  ['several blocks of filters', [2, 5, 7, 7], [300, 5, 1, 1], {}],
  ['a pointwise one with a stride', [1, 9, 41, 40], [8, 9, 1, 1], { stride: 2 }],
  ['a stem', [1, 3, 61, 67], [16, 3, 7, 7], { stride: 2, padding: 3 }],
  ['patches', [1, 3, 34, 51], [17, 3, 17, 17], { stride: 17 }],
  ['rows longer than a tile', [1, 2, 3, 2100], [32, 1, 2, 3], { groups: 2, padding: [0, 1] }],
  ['many small depthwise planes', [2, 131, 7, 7], [131, 1, 3, 3], { groups: 131, padding: 1 }],
  ['a strided depthwise one', [1, 5, 113, 90], [10, 1, 5, 5], { groups: 5, stride: 2, padding: 2 }],
  ['a filter on one wide channel', [1, 1, 30, 1100], [1, 1, 9, 9], { padding: 4 }],
  ['a long filter', [1, 2, 1, 5000], [1, 2, 1, 601], { padding: [0, 300] }],
  ['few filters of many channels', [1, 70, 20, 21], [3, 70, 3, 3], { padding: 1 }],
  ['taps further apart than a tile', [1, 2, 40, 600], [2, 2, 3, 2], { dilation: [18, 450], padding: [18, 9] }],
  ['a stride and a dilation with a common factor', [1, 1, 90, 95], [2, 1, 5, 4], { stride: [4, 6], dilation: [6, 4] }],
];

// prettier-ignore
const POOLS = [
  [[3, 112, 113], [3, 3], { stride: 2, padding: 1 }],
  [[2, 50, 67], [2, 2], { stride: 2 }],
  [[2, 31, 44], [3, 3], { stride: 2 }],
  [[1, 9, 9000], [2, 3], { stride: [1, 2], padding: 1 }],
  [[2, 40, 70], [5, 5], { stride: 1, padding: 2 }],
  [[2, 45, 100], [3, 4], { stride: 3, padding: 1 }],
  [[1, 3, 9001], [2, 7], { stride: [1, 2], padding: [1, 3] }],
  [[1, 2, 9001], [1, 9], { stride: [1, 5], padding: [0, 4] }],
  [[300, 6, 5], [2, 2], { stride: 1 }],
  [[2, 40, 70], [20, 17], { stride: [20, 17] }],
];

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  const channelsLast = (x) => x.movedim(-3, -1).contiguous().movedim(-1, -3);
  const formsOf = (x) => [x, channelsLast(x), x.to('float64'), x.flip([-2]).clone().flip([-2])];

  test.each(CONVOLUTIONS)('conv2d is exact for %s', (_, shape, filterShape, options) => {
    const dice = new Dice();
    const [x, w] = [integers(dice, shape), integers(dice, filterShape)];
    const expected = convolved(x, shape, w, filterShape, options);
    for (const input of formsOf(op.tensor(x, { shape }))) {
      const weight = op.tensor(w, { shape: filterShape }).to(input.dtype);
      expect(firstDifference(op.conv2d(input, weight, options), expected)).toBe(-1);
    }
  });

  test.each(CONVOLUTIONS)(
    'convTranspose2d is its adjoint for %s',
    (_, shape, filterShape, options) => {
      const dice = new Dice();
      const draw = (size) => op.tensor(integers(dice, size), { shape: size }).to('float64');
      const [x, w] = [draw(shape), draw(filterShape)];
      const forward = op.conv2d(x, w, options);
      const y = draw(forward.shape);
      const short = op.convTranspose2d(y, w, options).shape;
      const outputPadding = [2, 3].map((dim) => shape[dim] - short[dim]);
      const back = op.convTranspose2d(y, w, { ...options, outputPadding });
      expect(back.mul(x).sum().item()).toBe(forward.mul(y).sum().item());
    },
  );

  test.each(POOLS)('pools of %j by %j with %j are exact', (shape, taps, options) => {
    const x = integers(new Dice(), shape, 101);
    const sums = pooled(x, shape, taps, options, (values) => values.reduce((a, b) => a + b));
    for (const input of formsOf(op.tensor(x, { shape }))) {
      const result = op.avgPool2d(input, taps, { ...options, divisorOverride: 1 });
      expect(firstDifference(result, sums)).toBe(-1);
    }
    for (const data of [x, x.map((value, i) => (i % 1499 === 7 ? NaN : value))]) {
      const maxima = pooled(data, shape, taps, options, (values) =>
        values.some(Number.isNaN) ? 999 : Math.max(...values),
      );
      for (const input of formsOf(op.tensor(data, { shape }))) {
        const { values, indices } = op.maxPool2d(input, taps, { ...options, returnIndices: true });
        const named = input.flatten({ startDim: 1 }).gather(1, indices.flatten({ startDim: 1 }));
        for (const result of [op.maxPool2d(input, taps, options), values, named]) {
          expect(firstDifference(result.nanToNum({ nan: 999 }), maxima)).toBe(-1);
        }
      }
    }
  });

  test.each([
    [1, 300, 40],
    [3, 600, 300],
    [40, 200, 70],
    [130, 270, 259],
  ])('linear of %i rows to %i outputs from %i is matmul and add', (rows, outputs, inputs) => {
    const dice = new Dice();
    const draw = (...shape) => op.tensor(integers(dice, shape), { shape });
    const [x, weight, bias] = [draw(rows, inputs), draw(outputs, inputs), draw(outputs)];
    expect(op.linear(x, weight, { bias }).equal(x.matmul(weight.T).add(bias))).toBe(true);
  });

  test.each([
    [70, 300, 8],
    [1, 300, 300],
    [300, 140, 5],
  ])('attention of %i queries to %i keys of %i follows its definition', (...size) => {
    const [queries, keys, depth] = size;
    const [q, k, v] = [queries, keys, keys].map((rows, seed) => op.randn([rows, depth], { seed }));
    const isKept = (i, j) => i !== 5 && (j >= 130 || i % 2 === 0) && (i + j) % 3 > 0;
    const kept = Array.from({ length: queries }, (_, i) =>
      Array.from({ length: keys }, (_, j) => isKept(i, j)),
    );
    const mask = op.tensor(kept);
    for (const [options, isVisible] of [
      [{}, () => true],
      [{ isCausal: true }, (i, j) => j <= i],
      [{ attnMask: mask }, isKept],
      [{ attnMask: op.where(mask, 0.5, -Infinity) }, isKept],
      [{ attnMask: mask, isCausal: true }, (i, j) => j <= i && isKept(i, j)],
    ]) {
      const expected = attended(...[q, k, v].map((t) => t.toTypedArray()), size, isVisible);
      const result = op.scaledDotProductAttention(q, k, v, options);
      expect(result.flatten().sub(op.tensor(expected)).abs().amax().item()).toBeLessThan(2e-6);
    }
  });

  test('normalisations do not depend on where the data lie, or on their size', () => {
    const x = op.tensor(integers(new Dice(), [2, 4, 100], 31), { shape: [2, 4, 100] });
    for (const norm of [
      (y) => op.layerNorm(y, 100, { eps: 0 }),
      (y) => op.groupNorm(y, 2, { eps: 0 }),
      (y) => op.instanceNorm(y, { eps: 0 }),
    ]) {
      for (const moved of [x.add(2 ** 23), x.mul(2 ** 100), x.mul(2 ** -100)]) {
        expect(norm(moved).sub(norm(x)).abs().amax().item()).toBeLessThan(1e-6);
      }
    }
    expect(
      op
        .layerNorm(op.full([77], 1e20), 77)
        .abs()
        .amax()
        .item(),
    ).toBe(0);
    const rms = (y) => op.rmsNorm(y, 100, { eps: 0 });
    expect(
      rms(x.mul(2 ** 100))
        .sub(rms(x))
        .abs()
        .amax()
        .item(),
    ).toBeLessThan(1e-6);
  });
});

test('shapes that do not fit are both in the message', async () => {
  const op = await createRuntime();
  const [image, wrong] = [op.ones([1, 3, 8, 8]), op.ones([4, 2, 3, 3])];
  const vector = op.ones([5]);
  for (const [call, ...shapes] of [
    [() => op.conv2d(image, wrong), image, wrong],
    [() => op.conv2d(op.ones([2, 2, 9]), wrong), { shape: [2, 2, 9] }, wrong],
    [() => op.conv2d(op.ones([2, 9, 9]), wrong, { bias: vector }), wrong, vector],
    [() => op.convTranspose2d(image, wrong), image, wrong],
    [() => op.maxPool2d(image, 9), image, { shape: [9, 9] }],
    [() => op.batchNorm(image, vector, vector), image, vector],
    [() => op.layerNorm(image, [5]), image, vector],
    [() => op.linear(image, vector), image, vector],
    [() => op.prelu(image, vector), image, vector],
    [() => op.scaledDotProductAttention(image, wrong, wrong), image, wrong],
    [() => op.gridSample(image, wrong), image, wrong],
  ]) {
    const { message } = expectRefusal(op, 'SHAPE_MISMATCH', () => op.scope(() => op.plan(call)));
    for (const { shape } of shapes) expect(message).toContain(`[${shape.join(', ')}]`);
  }
});

describe('extreme sizes', () => {
  let op;
  beforeAll(async () => {
    op = await createRuntime();
  });
  const workspaceOf = (call) => op.scope(() => op.plan(call).workspaceSize);
  const repeated = (shape, dtype) => op.ones([1], { dtype }).expand(shape);

  test('windows that do not overlap are never all staged', () => {
    const [image, filter] = [op.ones([1, 1, 1080, 1920]), op.ones([1, 1, 64, 64])];
    const pool = () => op.conv2d(image, filter, { stride: 64 });
    expect(workspaceOf(pool)).toBeLessThan(2 ** 20);
    expect(new Set(pool().toTypedArray())).toEqual(new Set([4096]));
  });

  test('a widely dilated filter needs no room for its gaps', () => {
    const [signal, filter] = [op.ones([1, 1, 128]), op.ones([1, 1, 100_001])];
    const spread = () => op.conv1d(signal, filter, { dilation: 127, padding: 'same' });
    expect(workspaceOf(spread)).toBeLessThan(2 ** 20);
    expect([...spread().toTypedArray()]).toEqual([2, ...Array(126).fill(1), 2]);
  });

  test('a mask does not limit attention to scores that would fit a tensor', () => {
    const tokens = op.empty([1, 2, 65_536, 4]);
    const attnMask = repeated([1, 65_536], 'bool');
    const attend = () => op.scaledDotProductAttention(tokens, tokens, tokens, { attnMask });
    expect(workspaceOf(attend)).toBeLessThan(2 ** 17);
  });
});

test('an argument is checked even where it would not change the result', async () => {
  const op = await createRuntime();
  const [x, wrong] = [op.ones([1, 2, 3]), op.ones([7])];
  expectRefusal(op, 'SHAPE_MISMATCH', () =>
    op.instanceNorm(x, { runningMean: wrong, runningVar: wrong }),
  );
  expectRefusal(op, 'INVALID_ARGUMENT', () => op.normalize(x, { eps: -1 }));
  const fraction = op.tensor([1.5]);
  expect(() => op.oneHot(fraction)).toThrow(/float32/);
});
