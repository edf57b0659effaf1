// Suppression among enough boxes for its tree, against the definition.
const { createRuntime } = require('oplane');
const { Dice } = require('../../reliability/support/dice');
const { firstDifference } = require('../support/compare');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const dice = new Dice();
const COUNT = 6000;

/** Whole coordinates keep every area exact, so only the quotient is rounded. */
const LAYOUTS = {
  scattered: () => [dice.below(600), dice.below(600), 4 + dice.below(8), 4 + dice.below(8)],
  'of all sizes': () => [
    dice.below(1500),
    dice.below(1500),
    2 ** dice.below(8),
    2 ** dice.below(8),
  ],
  'in a row': (i) => [3 * i + dice.below(3), 0, 4, 1],
  'flat, inverted or not finite': (i) => [
    dice.below(900),
    dice.below(900),
    i % 9 ? 6 : dice.pick([0, -6, NaN, Infinity]),
    i % 7 ? 6 : -6,
  ],
};

function definition(boxes, scores, labels, threshold, round) {
  const area = (box) => (box[2] - box[0]) * (box[3] - box[1]);
  const suppresses = (a, b) => {
    const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
    if (width <= 0 && threshold >= 0) return false;
    const shared = Math.max(width, 0) * Math.max(Math.min(a[3], b[3]) - Math.max(a[1], b[1]), 0);
    return round(shared / (area(a) + area(b) - shared)) > threshold;
  };
  const kept = [];
  for (const i of [...boxes.keys()].sort((i, j) => scores[j] - scores[i])) {
    if (!kept.some((j) => labels[j] === labels[i] && suppresses(boxes[j], boxes[i]))) kept.push(i);
  }
  return kept;
}

let runtimes;
beforeAll(async () => {
  runtimes = await Promise.all(ENGINE_PLATFORMS.map((platform) => createRuntime({ platform })));
});

test.each([
  ['scattered', 'float32', 0.25, 1],
  ['scattered', 'float64', 0, 1],
  ['scattered', 'float32', 0.1, 80],
  ['of all sizes', 'float32', 0.05, 2],
  ['of all sizes', 'float64', 0.6, 1],
  ['in a row', 'float32', 1 / 3, 1],
  ['flat, inverted or not finite', 'float32', -0, 1],
  ['flat, inverted or not finite', 'float64', -1, 3],
])('boxes %s, in %s, at %f and with %i labels', (layout, dtype, threshold, classes) => {
  const boxes = dice.list(COUNT, (_, i) => {
    const [x, y, width, height] = LAYOUTS[layout](i);
    return [x, y, x + width, y + height];
  });
  const scores = dice.list(COUNT, () => dice.below(layout === 'in a row' ? 1 : 1000));
  // Label 0 has most of the boxes, and so a tree. The others have none.
  const labels = dice.list(COUNT, () => (dice.oneIn(4) ? dice.below(classes) - 1 : 0));
  if (classes === 1) labels.fill(0);
  const expected = definition(
    boxes,
    scores,
    labels,
    threshold,
    dtype === 'float32' ? Math.fround : Number,
  );
  for (const op of runtimes) {
    const [corners, confidences] = [op.tensor(boxes, { dtype }), op.tensor(scores)];
    const kept =
      classes === 1
        ? op.nms(corners, confidences, threshold)
        : op.batchedNms(
            corners,
            confidences,
            op.tensor(labels, { dtype: 'int64' }).mul(2 ** 40),
            threshold,
          );
    expect(firstDifference(kept, expected)).toBe(-1);
  }
});

test.each([
  ['float32', [2 ** 125, 2 ** -140]],
  ['float64', [2 ** 1021, 2 ** -1060]],
])('%s boxes suppress each other when their areas overflow or underflow', (dtype, scales) => {
  const boxes = [
    [-4, -4, 4, 4],
    [-4, -4, 4, 1],
    [-4, -4, 4, 0],
  ];
  for (const op of runtimes) {
    for (const scale of scales) {
      const scaled = op.tensor(
        boxes.map((box) => box.map((value) => value * scale)),
        { dtype },
      );
      expect(op.nms(scaled, op.tensor([3, 2, 1]), 0.5).toArray()).toEqual([0n, 2n]);
    }
  }
});
