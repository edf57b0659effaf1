// Sorting and selection, and the two examples that end in them.
import { planSearch } from '../../js/examples/search-embeddings.mjs';
import { planView } from '../../js/examples/view-volume.mjs';
import { SIZE, uniform } from '../harness/inputs.js';

const K = 10;
const [STORED, WIDTH, TOKENS] = [100_000, 384, 32];
const SIDE = 1024;

function valuesOf({ values, indices }) {
  indices.dispose();
  return values;
}

/** Keeps the K best scores so far, in order, with their indices. */
function leaderboard() {
  const [values, indices] = [new Float32Array(K).fill(-Infinity), new Int32Array(K)];
  function offer(score, index) {
    let place = K - 1;
    if (score <= values[place]) return;
    for (; place > 0 && values[place - 1] < score; place--) {
      values[place] = values[place - 1];
      indices[place] = indices[place - 1];
    }
    values[place] = score;
    indices[place] = index;
  }
  return { values, offer };
}

/** Hoare's selection, which rearranges `data`. */
function select(data, rank) {
  for (let low = 0, high = data.length - 1; low < high;) {
    const pivot = data[rank];
    let [i, j] = [low, high];
    while (i <= j) {
      while (data[i] < pivot) i++;
      while (data[j] > pivot) j--;
      if (i > j) break;
      const held = data[i];
      data[i++] = data[j];
      data[j--] = held;
    }
    if (j < rank) low = i;
    if (rank < i) high = j;
  }
  return data[rank];
}

function quantile(data, q) {
  const rank = Math.fround(Math.fround(q) * (data.length - 1));
  const below = select(data, Math.floor(rank));
  return below + (select(data.subarray(Math.ceil(rank)), 0) - below) * (rank % 1);
}

const signed = () => ({ x: uniform('float32', -10, 10) });
const ints = (...values) => ['Constant', [], { value_ints: values }];

const sort = {
  name: 'sort',
  target: 5,
  inputs: signed,
  oplane:
    ({ x }) =>
    () =>
      valuesOf(x.sort()),
  // Neither of these finds the indices.
  numpy:
    ({ x }, np) =>
    () =>
      np.sort(x),
  js({ x }) {
    const out = new Float32Array(SIZE);
    return () => {
      out.set(x);
      return out.sort();
    };
  },
};

const topk = {
  name: 'topk',
  target: 1,
  inputs: signed,
  oplane:
    ({ x }) =>
    () =>
      valuesOf(x.topk(K)),
  tfjs:
    ({ x }, tf) =>
    () =>
      valuesOf(tf.topk(x, K)),
  js:
    ({ x }) =>
    () => {
      const { values, offer } = leaderboard();
      for (let i = 0; i < x.length; i++) offer(x[i], i);
      return values;
    },
};

const search = {
  name: 'job_search',
  target: 3,
  against: 'JS',
  tolerance: 1e-5,
  inputs() {
    // Rows of about length 1.
    const reach = Math.sqrt(3 / WIDTH);
    const mask = uniform('float32', 1, 1, [TOKENS]);
    mask.data.fill(0, 24);
    const index = uniform('float32', -reach, reach, [STORED, WIDTH]);
    return { index, tokens: uniform('float32', -1, 1, [TOKENS, WIDTH]), mask };
  },
  oplane({ index, tokens, mask }, op) {
    const plan = planSearch(op, index, tokens, mask);
    return () => valuesOf(plan.run());
  },
  tfjs:
    ({ index, tokens, mask }, tf) =>
    () =>
      tf.tidy(() => {
        const mean = tf.div(tf.sum(tf.mul(tokens, tf.expandDims(mask, 1)), 0), tf.sum(mask));
        return tf.topk(tf.dot(index, tf.div(mean, tf.norm(mean))), K).values;
      }),
  numpy:
    ({ index, tokens, mask }, np) =>
    () => {
      const total = np.matmul(mask, tokens);
      const query = np.divide(total, np.linalg.norm(total));
      const scores = np.matmul(index, query);
      const parted = np.partition(scores, STORED - K);
      const best = np.sort(parted.slice(`${STORED - K}:`));
      [total, query, scores, parted].forEach((array) => array.dispose());
      return np.flip(best).copy();
    },
  ort: (inputs, { model }) =>
    model(inputs, {
      total: ['MatMul', ['mask', 'tokens']],
      length: ['ReduceL2', ['total']],
      query: ['Div', ['total', 'length']],
      scores: ['MatMul', ['index', 'query']],
      k: ints(K),
      'values rows': ['TopK', ['scores', 'k']],
    }),
  js({ index, tokens, mask }) {
    const query = new Float32Array(WIDTH);
    return () => {
      // Normalising cancels the division by the number of tokens.
      query.fill(0);
      for (let t = 0; t < TOKENS; t++) {
        for (let j = 0; j < WIDTH; j++) query[j] += mask[t] * tokens[t * WIDTH + j];
      }
      const scale = 1 / Math.hypot(...query);
      const { values, offer } = leaderboard();
      for (let row = 0, at = 0; row < STORED; row++) {
        let [a, b, c, d] = [0, 0, 0, 0];
        for (let j = 0; j < WIDTH; j += 4, at += 4) {
          a += index[at] * query[j];
          b += index[at + 1] * query[j + 1];
          c += index[at + 2] * query[j + 2];
          d += index[at + 3] * query[j + 3];
        }
        offer((a + b + c + d) * scale, row);
      }
      return values;
    };
  },
};

const viewer = {
  name: 'job_viewer',
  target: 3,
  against: 'JS',
  // One grey level, where single and double precision fall on either side of a boundary.
  absoluteTolerance: 1,
  inputs() {
    const volume = uniform('float32', 0, 8, [4, SIDE, SIDE]);
    volume.data.set(volume.data.map((x, i) => (i % 97 === 0 ? NaN : Math.exp(x))));
    const data = Uint8Array.from({ length: 1024 }, (_, i) => (i % 4 === 3 ? 255 : i >> 2));
    return { volume, colours: { data, dtype: 'uint8', shape: [256, 4] } };
  },
  oplane({ volume, colours }, op) {
    const plan = planView(op, volume.select(0, 2), colours);
    return () => plan.run();
  },
  js({ volume, colours }) {
    const [finite, out] = [new Float32Array(SIZE), new Uint8Array(4 * SIZE)];
    const [palette, pixels] = [new Uint32Array(colours.buffer), new Uint32Array(out.buffer)];
    return () => {
      const x = volume.subarray(2 * SIZE, 3 * SIZE);
      let count = 0;
      for (let i = 0; i < x.length; i++) if (Number.isFinite(x[i])) finite[count++] = x[i];
      const [low, high] = [0.01, 0.99].map((q) => quantile(finite.subarray(0, count), q));
      const scale = 256 / Math.log1p(high - low);
      for (let i = 0; i < x.length; i++) {
        const level = Math.min(Math.log1p(Math.max(x[i] - low, 0)) * scale, 255) | 0;
        pixels[i] = Number.isFinite(x[i]) ? palette[level] : 0;
      }
      return out;
    };
  },
};

export default [sort, topk, search, viewer];
