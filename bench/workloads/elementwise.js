// Each plain JS loop is written out for its own array type: a shared one would be polymorphic, and
// slower than what a careful user writes.
import { SIZE, uniform } from '../harness/inputs.js';

const log1p = {
  oplane:
    ({ x }, op) =>
    () =>
      op.log1p(x),
  numpy:
    ({ x }, np) =>
    () =>
      np.log1p(x),
};
const jaxLog1p = ({ x }, { jitted, np }) => jitted(np.log1p, x);

export default [
  {
    name: 'log1p_f32',
    target: 3,
    inputs: () => ({ x: uniform('float32', 0, 10) }),
    tolerance: 3 * 2 ** -23,
    ...log1p,
    tfjs:
      ({ x }, tf) =>
      () =>
        tf.log1p(x),
    jax: jaxLog1p,
    js({ x }) {
      const out = new Float32Array(SIZE);
      return () => {
        for (let i = 0; i < out.length; i++) out[i] = Math.log1p(x[i]);
        return out;
      };
    },
  },
  {
    name: 'log1p_f64',
    target: 2,
    inputs: () => ({ x: uniform('float64', 0, 10) }),
    tolerance: 3 * 2 ** -52,
    ...log1p,
    jax: jaxLog1p,
    js({ x }) {
      const out = new Float64Array(SIZE);
      return () => {
        for (let i = 0; i < out.length; i++) out[i] = Math.log1p(x[i]);
        return out;
      };
    },
  },
  {
    name: 'log1p_f16',
    target: 5,
    inputs: () => ({ x: uniform('float16', 0, 10) }),
    tolerance: 2 ** -10,
    ...log1p,
    js({ x }) {
      const out = new Float16Array(SIZE);
      return () => {
        for (let i = 0; i < out.length; i++) out[i] = Math.log1p(x[i]);
        return out;
      };
    },
  },
  {
    name: 'or_i32',
    target: 0.95,
    inputs: () => ({
      a: uniform('int32', -(2 ** 31), 2 ** 31),
      b: uniform('int32', -(2 ** 31), 2 ** 31),
    }),
    oplane:
      ({ a, b }, op) =>
      () =>
        op.bitwiseOr(a, b),
    numpy:
      ({ a, b }, np) =>
      () =>
        np.bitwise_or(a, b),
    jax: ({ a, b }, { jitted, np }) => jitted(np.bitwiseOr, a, b),
    ort: (inputs, { model }) => model(inputs, { y: ['BitwiseOr', ['a', 'b']] }),
    js({ a, b }) {
      const out = new Int32Array(SIZE);
      return () => {
        for (let i = 0; i < out.length; i++) out[i] = a[i] | b[i];
        return out;
      };
    },
  },
  {
    // No library has the operator: tfjs's `complex` only pairs two tensors, and interleaves nothing.
    name: 'complex',
    target: 2.5,
    inputs: () => ({ re: uniform('float32', -1, 1), im: uniform('float32', -1, 1) }),
    oplane:
      ({ re, im }, op) =>
      () =>
        op.complex(re, im),
    js({ re, im }) {
      const out = new Float32Array(2 * SIZE);
      return () => {
        for (let i = 0; i < re.length; i++) {
          out[2 * i] = re[i];
          out[2 * i + 1] = im[i];
        }
        return out;
      };
    },
  },
];
