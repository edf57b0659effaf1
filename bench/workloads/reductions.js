import { SIZE, uniform } from '../harness/inputs.js';

// Each plain JS loop sees x as `rows` by `columns`, and is shared by float32 and int32.
const sumRows = (x, rows, columns, out) => {
  for (let row = 0, at = 0; row < rows; row++) {
    let sum = 0;
    for (const end = at + columns; at < end; at++) sum += x[at];
    out[row] = sum;
  }
};

const sumColumns = (x, rows, columns, out) => {
  out.fill(0);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) out[column] += x[at++];
  }
};

const maxRows = (x, rows, columns, out) => {
  for (let row = 0, at = 0; row < rows; row++) {
    let best = x[at];
    for (const end = at + columns; at < end; at++) if (x[at] > best) best = x[at];
    out[row] = best;
  }
};

const maxColumns = (x, rows, columns, out) => {
  out.set(x.subarray(0, columns));
  for (let row = 1, at = columns; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      if (x[at] > out[column]) out[column] = x[at];
    }
  }
};

const REDUCTIONS = {
  sum: { peers: 'sum', loops: [sumColumns, sumRows], Out: Float64Array },
  amax: { peers: 'max', loops: [maxColumns, maxRows] },
};
const SHAPES = { small: [64, 64], large: [1024, 1024], by3: [Math.floor(SIZE / 3), 3] };

function reduction(operator, dtype, size, dim) {
  const { peers, loops, Out } = REDUCTIONS[operator];
  const shape = SHAPES[size];
  return {
    name: `${operator}_${dtype}_${size}_${dim === 0 ? 'first' : 'last'}`,
    target: 2,
    inputs: () => ({ x: uniform(dtype, 0, 40, shape) }),
    tolerance: dtype === 'float32' ? 1e-4 : 0,
    oplane:
      ({ x }, op) =>
      () =>
        op[operator](x, { dim }),
    numpy:
      ({ x }, np) =>
      () =>
        np[peers](x, dim),
    tfjs:
      ({ x }, tf) =>
      () =>
        tf[peers](x, dim),
    jax: ({ x }, { jitted, np }) => jitted((a) => np[peers](a, dim), x),
    js({ x }) {
      const out = new (Out ?? x.constructor)(shape[1 - dim]);
      return () => {
        loops[dim](x, shape[0], shape[1], out);
        return out;
      };
    },
  };
}

const sweep = Object.keys(REDUCTIONS).flatMap((operator) =>
  ['float32', 'int32'].flatMap((dtype) =>
    Object.keys(SHAPES).flatMap((size) => [0, 1].map((d) => reduction(operator, dtype, size, d))),
  ),
);

const [HEIGHT, WIDTH, WINDOW] = [720, 1280, 5];
const [ROWS, COLUMNS] = [HEIGHT - WINDOW + 1, WIDTH - WINDOW + 1];

/** Grows a sparse mask by a square window. `dilate` is given the mask, and returns the call. */
const dilation = (name, dilate) => ({
  name,
  target: 3,
  inputs: () => ({ mask: uniform('bool', 0, 1.01, [HEIGHT, WIDTH]) }),
  oplane: ({ mask }) => dilate(mask),
  js({ mask }) {
    const out = new Uint8Array(ROWS * COLUMNS);
    return () => {
      for (let row = 0, at = 0; row < ROWS; row++) {
        for (let column = 0; column < COLUMNS; column++) {
          let found = 0;
          for (let down = 0; down < WINDOW; down++) {
            const first = (row + down) * WIDTH + column;
            for (let across = 0; across < WINDOW; across++) found |= mask[first + across];
          }
          out[at++] = found;
        }
      }
      return out;
    };
  },
});

export default [
  {
    name: 'sum',
    target: 1.5,
    inputs: () => ({ x: uniform('float32', 0, 1) }),
    tolerance: 1e-4,
    oplane:
      ({ x }, op) =>
      () =>
        op.sum(x),
    numpy:
      ({ x }, np) =>
      () =>
        np.sum(x),
    tfjs:
      ({ x }, tf) =>
      () =>
        tf.sum(x),
    jax: ({ x }, { jitted, np }) => jitted((a) => np.sum(a), x),
    ort: (inputs, { model }) => model(inputs, { y: ['ReduceSum', ['x']] }),
    js({ x }) {
      const out = new Float32Array(1);
      return () => {
        let sum = 0;
        for (let i = 0; i < x.length; i++) sum += x[i];
        out[0] = sum;
        return out;
      };
    },
  },
  {
    name: 'softmax',
    target: 1.1,
    inputs: () => ({ x: uniform('float32', -5, 5, [1024, 1024]) }),
    tolerance: 1e-5,
    oplane:
      ({ x }, op) =>
      () =>
        op.softmax(x, -1),
    tfjs:
      ({ x }, tf) =>
      () =>
        tf.softmax(x),
    ort: (inputs, { model }) => model(inputs, { y: ['Softmax', ['x']] }),
    js({ x }) {
      const out = new Float32Array(SIZE);
      return () => {
        for (let start = 0; start < SIZE; start += 1024) {
          const end = start + 1024;
          let greatest = -Infinity;
          let sum = 0;
          for (let i = start; i < end; i++) if (x[i] > greatest) greatest = x[i];
          for (let i = start; i < end; i++) sum += out[i] = Math.exp(x[i] - greatest);
          for (let i = start; i < end; i++) out[i] /= sum;
        }
        return out;
      };
    },
  },
  {
    // The best class for each of a detector's anchors.
    name: 'argmax_classes',
    target: 2,
    inputs: () => ({ x: uniform('float32', 0, 1, [84, 8400]) }),
    oplane:
      ({ x }, op) =>
      () =>
        op.argmax(x, { dim: 0 }),
    numpy:
      ({ x }, np) =>
      () =>
        np.argmax(x, 0),
    tfjs:
      ({ x }, tf) =>
      () =>
        tf.argMax(x, 0),
    ort: (inputs, { model }) => model(inputs, { y: ['ArgMax', ['x'], { axis: 0 }] }),
    js({ x }) {
      const best = new Float32Array(8400);
      const out = new Int32Array(8400);
      return () => {
        best.fill(-Infinity);
        for (let row = 0, at = 0; row < 84; row++) {
          for (let column = 0; column < 8400; column++, at++) {
            if (x[at] > best[column]) {
              best[column] = x[at];
              out[column] = row;
            }
          }
        }
        return out;
      };
    },
  },
  dilation('any_windows', (mask) => {
    const windows = mask.unfold(0, WINDOW, 1).unfold(1, WINDOW, 1);
    return () => windows.any({ dim: [2, 3] });
  }),
  // The same by hand, which the row above should be near.
  dilation('any_windows_by_or', (mask) => {
    const [first, ...others] = Array.from({ length: WINDOW ** 2 }, (_, i) =>
      mask.narrow(0, Math.floor(i / WINDOW), ROWS).narrow(1, i % WINDOW, COLUMNS),
    );
    return () => {
      const found = first.clone();
      for (const shifted of others) found.logicalOr_(shifted);
      return found;
    };
  }),
  ...sweep,
];
