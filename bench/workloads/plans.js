// Whole pipelines, planned once. The peers run the same operators, compiled where they can be.
import { SIZE, uniform } from '../harness/inputs.js';

const planned = (op, fn, ...inputs) => {
  const plan = op.plan(fn, inputs);
  return () => plan.run();
};

/** Applies each step to the result of the last, which it then releases, as numpy-ts wants. */
function inTurn(first, ...steps) {
  return steps.reduce((value, step) => {
    const next = step(value);
    value.dispose();
    return next;
  }, first);
}

const pair = () => ({ a: uniform('float32', 0, 10), b: uniform('float32', 0, 10) });

const SIDE = 640;
const MEAN = [0.485, 0.456, 0.406];
const STD = [0.229, 0.224, 0.225];
const perChannel = (values) => ({
  data: Float32Array.from(values),
  dtype: 'float32',
  shape: [3, 1, 1],
});

export default [
  {
    name: 'log_magnitude',
    target: 3.5,
    inputs: pair,
    tolerance: 4 * 2 ** -23,
    oplane: ({ a, b }, op) => planned(op, (x, y) => x.mul(x).add(y.mul(y)).sqrt().log1p(), a, b),
    numpy:
      ({ a, b }, np) =>
      () => {
        const square = np.multiply(b, b);
        const result = inTurn(np.multiply(a, a), (x) => np.add(x, square), np.sqrt, np.log1p);
        square.dispose();
        return result;
      },
    tfjs:
      ({ a, b }, tf) =>
      () =>
        tf.tidy(() => tf.log1p(tf.sqrt(tf.add(tf.mul(a, a), tf.mul(b, b))))),
    jax: ({ a, b }, { jitted, np }) =>
      jitted((x, y) => np.log1p(np.sqrt(x.ref.mul(x).add(y.ref.mul(y)))), a, b),
    js({ a, b }) {
      const out = new Float32Array(SIZE);
      return () => {
        for (let i = 0; i < out.length; i++) {
          out[i] = Math.log1p(Math.sqrt(a[i] * a[i] + b[i] * b[i]));
        }
        return out;
      };
    },
  },
  {
    name: 'chain4',
    target: 0.9,
    inputs: pair,
    tolerance: 4 * 2 ** -23,
    oplane: ({ a, b }, op) => planned(op, (x, y) => x.mul(y).add(x).mul(y).add(x), a, b),
    numpy({ a, b }, np) {
      const [plusA, timesB] = [(x) => np.add(x, a), (x) => np.multiply(x, b)];
      return () => inTurn(timesB(a), plusA, timesB, plusA);
    },
    tfjs:
      ({ a, b }, tf) =>
      () =>
        tf.tidy(() => tf.add(tf.mul(tf.add(tf.mul(a, b), a), b), a)),
    jax: ({ a, b }, { jitted }) =>
      jitted((x, y) => x.ref.mul(y.ref).add(x.ref).mul(y).add(x), a, b),
    ort: (inputs, { model }) =>
      model(inputs, {
        p: ['Mul', ['a', 'b']],
        q: ['Add', ['p', 'a']],
        r: ['Mul', ['q', 'b']],
        y: ['Add', ['r', 'a']],
      }),
    js({ a, b }) {
      const out = new Float32Array(SIZE);
      return () => {
        for (let i = 0; i < out.length; i++) out[i] = (a[i] * b[i] + a[i]) * b[i] + a[i];
        return out;
      };
    },
  },
  {
    name: 'image',
    target: 2.5,
    inputs: () => ({
      rgba: uniform('uint8', 0, 256, [SIDE, SIDE, 4]),
      mean: perChannel(MEAN),
      std: perChannel(STD),
    }),
    // Subtracting the mean cancels, which magnifies the rounding of x / 255 in single precision.
    tolerance: 1e-3,
    oplane: ({ rgba, mean, std }, op) =>
      planned(op, (x) => x.index('..., :3').permute([2, 0, 1]).div(255).sub(mean).div(std), rgba),
    numpy:
      ({ rgba, mean, std }, np) =>
      () =>
        inTurn(
          // Its astype ignores the strides of a view.
          np.transpose(rgba.slice(':', ':', ':3'), [2, 0, 1]).copy(),
          (x) => x.astype('float32'),
          (x) => np.divide(x, 255),
          (x) => np.subtract(x, mean),
          (x) => np.divide(x, std),
        ),
    js({ rgba, mean, std }) {
      const pixels = SIDE * SIDE;
      const out = new Float32Array(3 * pixels);
      return () => {
        for (let channel = 0; channel < 3; channel++) {
          const [shift, spread, plane] = [mean[channel], std[channel], channel * pixels];
          for (let i = 0; i < pixels; i++) {
            out[plane + i] = (rgba[4 * i + channel] / 255 - shift) / spread;
          }
        }
        return out;
      };
    },
  },
];
