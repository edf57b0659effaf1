// Each workload twice: as oplane's operators, and as the loop that one would write without it.
import type { Tensor } from 'oplane';

/** `x` and `y` are uniform in [0, 1), and `a` and `b` are random bits. */
export interface Data<Floats, Integers> {
  x: Floats;
  y: Floats;
  a: Integers;
  b: Integers;
}

export interface Workload {
  title: string;
  code: string;
  compute(data: Data<Tensor, Tensor>): Tensor;
  /** Writes into one of `out`'s arrays, and returns the part that it filled. */
  loop(data: Data<Float32Array, Int32Array>, out: Buffers): Float32Array | Int32Array;
}

export interface Buffers {
  floats: Float32Array;
  integers: Int32Array;
}

const ROW = 256;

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
};
