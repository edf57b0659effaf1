// What an awkward shape, length or value costs beside a usual one, for each element of the result.
// Start it with `npm run bench:awkward`.
import { createRuntime } from '../dist/oplane.js';
import { machine, micros, printTable, times } from './harness/report.js';
import { scatteredBoxes } from './workloads/vision.js';

const ROUNDS = 30;
// How many calls that take microseconds are timed together.
const CALLS = 200;

/** An elementwise `call` on values near `size`, and on values near 3. */
function largeValues(call, dtype, size) {
  const near = (value) => (op) => {
    const x = op.rand([2 ** 16], { dtype }).add_(1);
    x.mul_(value);
    return () => call(x);
  };
  return { awkward: near(size), usual: near(3) };
}

/** A batch of [m, k] by [k, n], by matmul and by `mul` and `sum`. */
function tinyProducts(batch, m, k, n) {
  const by = (multiply) => (op) => {
    const [a, b] = [op.rand([batch, m, k]), op.rand([batch, k, n])];
    return () => multiply(a, b);
  };
  return {
    awkward: by((a, b) => a.matmul(b)),
    usual: by((a, b) => a.unsqueeze(3).mul(b.unsqueeze(1)).sum({ dim: 2 })),
  };
}

/** Bilinear resizing from `shape` to `size`, and of a square picture with as many channels. */
function narrowPictures(shape, size) {
  const resizing = (from, to) => (op) => {
    const x = op.rand(from);
    return () => x.interpolate({ size: to, mode: 'bilinear' });
  };
  return { awkward: resizing(shape, size), usual: resizing([1, shape[1], 200, 200], 300) };
}

/** A transform of `length` points, and one of the nearest power of two. */
function unluckyLength(length) {
  const transform = (n) => (op) => {
    const x = op.randn([n], { dtype: 'complex64' });
    return () => x.fft();
  };
  return { awkward: transform(length), usual: transform(2 ** Math.round(Math.log2(length))) };
}

/** The same picks from a tensor of `shape`, by subscripts and by the operator made for them. */
function picks(shape, dim, bySubscripts, byOperator) {
  const side = (call) => (op) => {
    const index = op.randint(0, shape[dim], [shape[dim]], { seed: 1, dtype: 'int32' });
    const [x, values] = [op.rand(shape), op.rand(shape)];
    return () => call(x, index, values);
  };
  return { awkward: side(bySubscripts), usual: side(byOperator) };
}

const taken = (shape, dim) =>
  picks(
    shape,
    dim,
    (x, index) => (dim === 0 ? x.index(index) : x.index(':', index)),
    (x, index) => x.indexSelect(dim, index),
  );

const added = (shape) =>
  picks(
    shape,
    0,
    (x, index, values) => x.indexPut([index], values, { accumulate: true }),
    (x, index, values) =>
      x.scatterAdd(0, x.ndim > 1 ? index.unsqueeze(1).expand(shape) : index, values),
  );

const ORDERS = {
  random: (op, n) => op.rand([n]),
  ascending: (op, n) => op.arange(n, { dtype: 'float32' }),
  descending: (op, n) => ORDERS.ascending(op, n).neg_(),
  'organ-pipe': (op, n) =>
    ORDERS.descending(op, n)
      .add_(n / 2)
      .abs_()
      .neg_(),
  constant: (op, n) => op.ones([n]),
  'mostly zero': (op, n) => op.rand([n]).sub_(0.9).relu_(),
};

/** `call` on 2^20 values in each of those orders, and in random order. Times are for each value. */
function unluckyOrders(name, call) {
  const inOrder = (order) => (op) => {
    const x = ORDERS[order](op, 2 ** 20);
    return () => call(x) && x;
  };
  return Object.fromEntries(
    Object.keys(ORDERS)
      .slice(1)
      .map((order) => [`${name}, ${order}`, { awkward: inOrder(order), usual: inOrder('random') }]),
  );
}

/** A `call` about one element of 10^7, and of 1,000. Times are for each call. */
function oneElement(dtype, call) {
  const among = (length) => (op) => {
    const [x, value] = [op.zeros([length], { dtype }), op.ones([1], { dtype })];
    const index = op.tensor([length / 2], { dtype: 'int64' });
    return () => {
      for (let i = 0; i < CALLS; i++) call({ op, x, index, value });
      return { size: CALLS };
    };
  };
  return { awkward: among(1e7), usual: among(1000) };
}

/** Boxes in many classes, by `batchedNms` and by `nms` on each class. Times are for each box. */
function manyClasses(count, classes) {
  const scene = (op) => [scatteredBoxes(op, count, 1000), op.rand([count])];
  return {
    awkward(op) {
      const [boxes, scores] = scene(op);
      const labels = op.randint(0, classes, [count]);
      return () => op.batchedNms(boxes, scores, labels, 0.5) && scores;
    },
    usual(op) {
      const [boxes, scores] = scene(op).map((t) => t.split(count / classes));
      return () => boxes.map((own, i) => op.nms(own, scores[i], 0.5)) && { size: count };
    },
  };
}

/** Each side does its untimed set-up, and returns the call to time. */
const CASES = {
  'index of elements, beside indexSelect': taken([2 ** 20], 0),
  'index of 64 elements, beside indexSelect': taken([64], 0),
  'index of rows, beside indexSelect': taken([2 ** 14, 64], 0),
  'index of columns, beside indexSelect': taken([1024, 1024], 1),
  'indexPut of elements, beside scatterAdd': added([2 ** 20]),
  'indexPut of rows, beside scatterAdd': added([2 ** 14, 64]),
  'sin, float32 near 1e10': largeValues((x) => x.sin(), 'float32', 1e10),
  'tan, float32 near 1e30': largeValues((x) => x.tan(), 'float32', 1e30),
  'cos, float64 near 1.7e12': largeValues((x) => x.cos(), 'float64', 1.7e12),
  'remainder, float32 near 1e10': largeValues((x) => x.remainder(1.5), 'float32', 1e10),
  'remainder, float64 near 1.7e12': largeValues((x) => x.remainder(1000), 'float64', 1.7e12),
  'floorDivide, float32 near 1e7': largeValues((x) => x.floorDivide(1.5), 'float32', 1e7),
  'floorDivide, float32 near 1e10': largeValues((x) => x.floorDivide(1.5), 'float32', 1e10),
  'lgamma, float32 below -3': largeValues((x) => x.lgamma(), 'float32', -3),
  'matmul, 1×3 by 3×1': tinyProducts(300_000, 1, 3, 1),
  'matmul, 3×3 by 3×3': tinyProducts(30_000, 3, 3, 3),
  'matmul, 4×4 by 4×1': tinyProducts(30_000, 4, 4, 1),
  'interpolate, width 1': narrowPictures([1, 1, 20_000, 1], [30_000, 1]),
  'interpolate, width 2 to 3': narrowPictures([1, 1, 20_000, 2], [30_000, 3]),
  'interpolate, 2×2 pictures': narrowPictures([5000, 3, 2, 2], [4, 4]),
  'fft, 61³': unluckyLength(61 ** 3),
  'fft, 67³': unluckyLength(67 ** 3),
  'fft, 3¹¹': unluckyLength(3 ** 11),
  'fft, 131 × 2048': unluckyLength(131 * 2048),
  'fft, the prime 262,147': unluckyLength(262_147),
  ...unluckyOrders('topk(10)', (x) => x.topk(10)),
  ...unluckyOrders('median', (x) => x.median()),
  ...unluckyOrders('sort', (x) => x.sort()),
  ...unluckyOrders('unique', (x) => x.unique()),
  'scatter_, one of 10⁷': oneElement('float32', ({ x, index, value }) =>
    x.scatter_(0, index, value),
  ),
  'scatterAdd_, one float16 of 10⁷': oneElement('float16', ({ x, index, value }) =>
    x.scatterAdd_(0, index, value),
  ),
  'gather, one of 10⁷': oneElement('float32', ({ x, index }) => x.gather(0, index)),
  'searchsorted, one in 10⁷': oneElement('float32', ({ op, x, value }) =>
    op.searchsorted(x, value),
  ),
  'batchedNms, 80 classes': manyClasses(50_000, 80),
};

/** The least time of each side in nanoseconds an element. They take turns. */
async function measure(makers) {
  const op = await createRuntime();
  const sides = makers.map((make) => ({ call: make(op), least: Infinity }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of sides) {
      const start = performance.now();
      const size = op.scope(() => side.call().size);
      side.least = Math.min(side.least, ((performance.now() - start) * 1e6) / size);
    }
  }
  op.dispose();
  return sides.map(({ least }) => least);
}

const patterns = process.argv.slice(2);
const rows = [];
for (const [name, sides] of Object.entries(CASES)) {
  if (patterns.length > 0 && !patterns.some((pattern) => name.match(pattern))) continue;
  const [awkward, usual] = await measure([sides.awkward, sides.usual]);
  rows.push({ name, awkward, usual });
}

console.log(`${machine()}, one thread. Least times, in ns for each element of the result.`);
printTable(rows, {
  Case: (row) => row.name,
  Awkward: (row) => micros(row.awkward),
  Usual: (row) => micros(row.usual),
  Ratio: (row) => times(row.awkward / row.usual),
});
