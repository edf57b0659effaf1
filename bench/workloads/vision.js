// The two vision examples, from end to end.
import { planDetection } from '../../js/examples/detect-boxes.mjs';
import { IMAGENET, letterbox, planImageInput } from '../../js/examples/image-to-input.mjs';
import { uniform } from '../harness/inputs.js';

const [HEIGHT, WIDTH, SIDE, BORDER] = [720, 1280, 640, 114];
const FIT = letterbox(HEIGHT, WIDTH, SIDE);
const BOTTOM = SIDE - FIT.height - FIT.top;
const GAIN = IMAGENET.std.map((std) => 1 / (255 * std));
const BIAS = IMAGENET.std.map((std, c) => -IMAGENET.mean[c] / std);

const [CLASSES, ANCHORS, MIN_SCORE, MAX_IOU] = [80, 8400, 0.25, 0.45];
// Peers keep classes apart by moving their boxes this far from each other.
const CLASS_GAP = 1024;

const ints = (...values) => ['Constant', [], { value_ints: values }];
const floats = (...values) => ['Constant', [], { value_floats: values }];

/** For each result along one side: the first of its two sources, and the second one's share. */
function bilinearTaps(from, to) {
  const sources = Float64Array.from({ length: to }, (_, i) => ((i + 0.5) * from) / to - 0.5);
  const first = Int32Array.from(sources, (x) => Math.min(Math.max(x, 0), from - 2));
  return { first, share: sources.map((x, i) => Math.min(Math.max(x - first[i], 0), 1)) };
}

const imageJob = {
  name: 'job_image',
  target: 3,
  against: 'JS',
  // One grey level: oplane rounds to bytes after each pass, as PyTorch does, and the others do not.
  absoluteTolerance: 0.018,
  inputs: () => ({ pixels: uniform('uint8', 0, 256, [HEIGHT, WIDTH, 4]) }),
  oplane({ pixels }, op) {
    const plan = planImageInput(op, pixels);
    return () => plan.run();
  },
  tfjs({ pixels }, tf) {
    const [gain, bias] = [GAIN, BIAS].map((values) => tf.tensor(values, [3, 1, 1]));
    const margins = [
      [0, 0],
      [FIT.top, BOTTOM],
      [0, 0],
    ];
    return () =>
      tf.tidy(() => {
        const resized = tf.image.resizeBilinear(pixels, [FIT.height, FIT.width], false, true);
        const rgb = tf.slice(tf.transpose(resized, [2, 0, 1]), 0, 3);
        return tf.add(tf.mul(tf.pad(rgb, margins, BORDER), gain), bias);
      });
  },
  ort: (inputs, { model, typeCode }) =>
    model(inputs, {
      zero: ints(0),
      three: ints(3),
      sizes: ints(3, FIT.height, FIT.width),
      margins: ints(0, FIT.top, 0, 0, BOTTOM, 0),
      column: ints(3, 1, 1),
      border: floats(BORDER),
      gains: floats(...GAIN),
      biases: floats(...BIAS),
      gain: ['Reshape', ['gains', 'column']],
      bias: ['Reshape', ['biases', 'column']],
      planes: ['Transpose', ['pixels'], { perm: [2, 0, 1] }],
      rgb: ['Slice', ['planes', 'zero', 'three']],
      real: ['Cast', ['rgb'], { to: typeCode('float32') }],
      resized: ['Resize', ['real', '', '', 'sizes'], { mode: 'linear' }],
      padded: ['Pad', ['resized', 'margins', 'border']],
      scaled: ['Mul', ['padded', 'gain']],
      y: ['Add', ['scaled', 'bias']],
    }),
  js({ pixels }) {
    const out = new Float32Array(3 * SIDE * SIDE);
    const [down, across] = [bilinearTaps(HEIGHT, FIT.height), bilinearTaps(WIDTH, FIT.width)];
    return () => {
      for (let c = 0; c < 3; c++) {
        const [gain, bias, plane] = [GAIN[c], BIAS[c], c * SIDE * SIDE];
        out.fill(BORDER * gain + bias, plane, plane + FIT.top * SIDE);
        out.fill(BORDER * gain + bias, plane + (SIDE - BOTTOM) * SIDE, plane + SIDE * SIDE);
        for (let y = 0; y < FIT.height; y++) {
          const from = down.first[y] * WIDTH * 4 + c;
          const to = plane + (FIT.top + y) * SIDE;
          const share = down.share[y];
          for (let x = 0; x < SIDE; x++) {
            const a = from + across.first[x] * 4;
            const b = a + WIDTH * 4;
            const upper = pixels[a] + (pixels[a + 4] - pixels[a]) * across.share[x];
            const lower = pixels[b] + (pixels[b + 4] - pixels[b]) * across.share[x];
            out[to + x] = (upper + (lower - upper) * share) * gain + bias;
          }
        }
      }
      return out;
    };
  },
};

/** Low scores everywhere, and 30 objects, one of which every 28th anchor has found. */
export function detectorOutput(anchors = ANCHORS) {
  const output = uniform('float32', 0, 0.02, [1, 4 + CLASSES, anchors]);
  const objects = uniform('float32', 50, 300, [30, 4]).data;
  const { data } = output;
  for (let hit = 0; hit < anchors / 28; hit++) {
    const [anchor, object] = [hit * 28, hit % 30];
    for (let row = 0; row < 4; row++) {
      data[row * anchors + anchor] = objects[4 * object + row] + 500 * data[row * anchors + anchor];
    }
    const score = (4 + ((object * 7) % CLASSES)) * anchors + anchor;
    data[score] = 0.3 + 30 * data[score];
  }
  return output;
}

/** Boxes with sides of 10 to 100, anywhere in a square picture. */
export function scatteredBoxes(op, count, side) {
  const corners = op.rand([count, 2]).mul_(side);
  return op.cat([corners, op.rand([count, 2]).mul_(90).add_(10).add_(corners)], { dim: 1 });
}

function overlapRatio(a, b) {
  const width = Math.max(Math.min(a[2], b[2]) - Math.max(a[0], b[0]), 0);
  const shared = width * Math.max(Math.min(a[3], b[3]) - Math.max(a[1], b[1]), 0);
  return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared);
}

const detectionJob = {
  name: 'job_detection',
  target: 3,
  against: 'JS',
  inputs: () => ({ output: detectorOutput() }),
  oplane({ output }, op) {
    const plan = planDetection(op, output);
    return () => {
      const { boxes, scores, classes } = plan.run();
      scores.dispose();
      classes.dispose();
      return boxes;
    };
  },
  tfjs:
    ({ output }, tf) =>
    () =>
      tf.tidy(() => {
        const rows = tf.transpose(tf.squeeze(output));
        const [centre, size, scores] = tf.split(rows, [2, 2, CLASSES], 1);
        const reach = tf.mul(size, 0.5);
        const boxes = tf.concat([tf.sub(centre, reach), tf.add(centre, reach)], 1);
        const gaps = tf.mul(tf.cast(tf.expandDims(tf.argMax(scores, 1), 1), 'float32'), CLASS_GAP);
        const [apart, best] = [tf.add(boxes, gaps), tf.max(scores, 1)];
        return tf.gather(boxes, tf.image.nonMaxSuppression(apart, best, 300, MAX_IOU, MIN_SCORE));
      }),
  ort: (inputs, { model, typeCode }) =>
    model(inputs, {
      ...Object.fromEntries([0, 1, 2, 4, 300].map((n) => [`n${n}`, ints(n)])),
      half: floats(0.5),
      gap: floats(CLASS_GAP),
      maxIou: floats(MAX_IOU),
      minScore: floats(MIN_SCORE),
      centre: ['Slice', ['output', 'n0', 'n2', 'n1']],
      size: ['Slice', ['output', 'n2', 'n4', 'n1']],
      scores: ['Slice', ['output', 'n4', 'n300', 'n1']],
      reach: ['Mul', ['size', 'half']],
      low: ['Sub', ['centre', 'reach']],
      high: ['Add', ['centre', 'reach']],
      corners: ['Concat', ['low', 'high'], { axis: 1 }],
      best: ['ReduceMax', ['scores', 'n1']],
      classes: ['ArgMax', ['scores'], { axis: 1 }],
      labels: ['Cast', ['classes'], { to: typeCode('float32') }],
      gaps: ['Mul', ['labels', 'gap']],
      moved: ['Add', ['corners', 'gaps']],
      apart: ['Transpose', ['moved'], { perm: [0, 2, 1] }],
      found: ['NonMaxSuppression', ['apart', 'best', 'n300', 'maxIou', 'minScore']],
      kept: ['Gather', ['found', 'n2'], { axis: 1 }],
      columns: ['Gather', ['corners', 'kept'], { axis: 2 }],
      y: ['Transpose', ['columns'], { perm: [0, 2, 3, 1] }],
    }),
  js({ output }) {
    const best = new Float32Array(ANCHORS);
    const classes = new Int32Array(ANCHORS);
    return () => {
      best.fill(MIN_SCORE);
      // Class by class, along memory. Starting from the threshold makes the branch predictable.
      for (let c = 0; c < CLASSES; c++) {
        for (let i = 0, at = (4 + c) * ANCHORS; i < ANCHORS; i++, at++) {
          if (output[at] <= best[i]) continue;
          best[i] = output[at];
          classes[i] = c;
        }
      }
      const passed = [];
      for (let i = 0; i < ANCHORS; i++) if (best[i] > MIN_SCORE) passed.push(i);
      const kept = [];
      for (const i of passed.sort((a, b) => best[b] - best[a])) {
        const [x, y] = [output[i], output[ANCHORS + i]];
        const [dx, dy] = [output[2 * ANCHORS + i] / 2, output[3 * ANCHORS + i] / 2];
        const box = [x - dx, y - dy, x + dx, y + dy];
        const beats = (other) =>
          other.label === classes[i] && overlapRatio(other.box, box) > MAX_IOU;
        if (!kept.some(beats)) kept.push({ box, label: classes[i] });
      }
      return Float32Array.from(kept.flatMap(({ box }) => box));
    };
  },
};

export default [imageJob, detectionJob];
