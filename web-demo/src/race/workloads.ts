// Each workload twice: as oplane's operators, and as the loop that one would write without it.
import type { Tensor } from 'oplane';
import { convolve, solveEach } from './loops.ts';

/** `x` and `y` are uniform in [0, 1), and `a` and `b` are random bits. Their length is a square. */
export interface Data<Floats, Integers> {
  x: Floats;
  y: Floats;
  a: Integers;
  b: Integers;
}

export interface Workload {
  title: string;
  code: string;
  note?: string;
  /** Changes new inputs to suit it. */
  adapt?(data: Data<Float32Array, Int32Array>): void;
  compute(data: Data<Tensor, Tensor>): Tensor;
  /** Writes into one of `out`'s arrays, and returns the part that it filled. */
  loop(data: Data<Float32Array, Int32Array>, out: Buffers): Float32Array | Int32Array;
}

export interface Buffers {
  floats: Float32Array;
  integers: Int32Array;
}

const ROW = 256;
const ORDER = 32;

export const WORKLOADS: Record<string, Workload> = {
  log1p: {
    title: 'log1p',
    code: 'x.log1p()',
    compute: ({ x }) => x.log1p(),
    loop({ x }, { floats }) {
      for (let i = 0; i < x.length; i++) floats[i] = Math.log1p(x[i]);
      return floats;
    },
  },
  chain: {
    title: 'A fused chain',
    code: 'x.mul(y).add(1).sqrt().sigmoid()',
    compute: ({ x, y }) => x.mul(y).add(1).sqrt().sigmoid(),
    loop({ x, y }, { floats }) {
      for (let i = 0; i < x.length; i++)
        floats[i] = 1 / (1 + Math.exp(-Math.sqrt(x[i] * y[i] + 1)));
      return floats;
    },
  },
  cheap: {
    title: 'A cheap chain',
    code: 'x.sub(y).abs().mul(x).add(y)',
    note: 'Each operator costs next to nothing, so this is won or lost by fusing them.',
    compute: ({ x, y }) => x.sub(y).abs().mul(x).add(y),
    loop({ x, y }, { floats }) {
      for (let i = 0; i < x.length; i++) floats[i] = Math.abs(x[i] - y[i]) * x[i] + y[i];
      return floats;
    },
  },
  bitwiseOr: {
    title: 'bitwiseOr',
    code: 'a.bitwiseOr(b)',
    compute: ({ a, b }) => a.bitwiseOr(b),
    loop({ a, b }, { integers }) {
      for (let i = 0; i < a.length; i++) integers[i] = a[i] | b[i];
      return integers;
    },
  },
  maskedSelect: {
    title: 'maskedSelect',
    code: 'x.maskedSelect(y.gt(0.5))',
    compute: ({ x, y }) => x.maskedSelect(y.gt(0.5)),
    loop({ x, y }, { floats }) {
      let count = 0;
      for (let i = 0; i < x.length; i++) if (y[i] > 0.5) floats[count++] = x[i];
      return floats.subarray(0, count);
    },
  },
  sum: {
    title: 'sum',
    code: 'x.sum()',
    compute: ({ x }) => x.sum(),
    loop({ x }, { floats }) {
      let sum = 0;
      for (let i = 0; i < x.length; i++) sum += x[i];
      floats[0] = sum;
      return floats.subarray(0, 1);
    },
  },
  softmax: {
    title: 'softmax',
    code: `x.reshape([-1, ${ROW}]).softmax(1)`,
    compute: ({ x }) => x.reshape([-1, ROW]).softmax(1),
    loop({ x }, { floats }) {
      for (let start = 0; start < x.length; start += ROW) {
        let max = -Infinity;
        let sum = 0;
        for (let i = start; i < start + ROW; i++) if (x[i] > max) max = x[i];
        for (let i = start; i < start + ROW; i++) sum += floats[i] = Math.exp(x[i] - max);
        for (let i = start; i < start + ROW; i++) floats[i] /= sum;
      }
      return floats;
    },
  },
  conv2d: {
    title: 'A convolution',
    code: 'image.conv2d(weight)',
    note: 'A 3 × 3 filter on a square image of one channel. The loop has its nine products written out.',
    compute({ x, y }) {
      const side = Math.sqrt(x.size);
      return x.view([1, 1, side, side]).conv2d(y.slice(0, 0, 9).view([1, 1, 3, 3]));
    },
    loop: ({ x, y }, { floats }) => convolve(x, Math.sqrt(x.length), y, floats),
  },
  solve: {
    title: 'A solve',
    code: 'matrices.solve(vectors)',
    note: `A system of ${ORDER} equations for each 1K elements. Both sides eliminate in float64, with partial pivoting.`,
    // A heavy diagonal keeps each solution well away from 0, so that it can be checked relatively.
    adapt({ x, y }) {
      for (let row = 0; row < x.length / ORDER; row++) {
        x[row * ORDER + (row % ORDER)] += ORDER;
        y[row] += 2;
      }
    },
    compute({ x, y }) {
      const vectors = y.slice(0, 0, x.size / ORDER).view([-1, ORDER, 1]);
      return x.view([-1, ORDER, ORDER]).solve(vectors);
    },
    loop: ({ x, y }, { floats }) => solveEach(x, y, ORDER, floats),
  },
};
