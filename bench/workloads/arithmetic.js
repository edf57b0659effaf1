import { uniform } from '../harness/inputs.js';

const TINY = 16;

function withGains(call) {
  let turn = 0;
  return () => call(0.5 + (turn = (turn + 1) % 4096) * 2 ** -24);
}

export default [
  {
    // The cost of a call, with next to no work in it.
    name: 'tiny_add',
    target: 2,
    // A loop into an array allocated beforehand makes no call.
    against: 'numpy-ts',
    inputs: () => ({ a: uniform('float32', -1, 1, [TINY]), b: uniform('float32', -1, 1, [TINY]) }),
    oplane:
      ({ a, b }, op) =>
      () =>
        op.add(a, b),
    numpy:
      ({ a, b }, np) =>
      () =>
        np.add(a, b),
    tfjs:
      ({ a, b }, tf) =>
      () =>
        tf.add(a, b),
    jax: ({ a, b }, { jitted, np }) => jitted(np.add, a, b),
    ort: (inputs, { model }) => model(inputs, { y: ['Add', ['a', 'b']] }),
    js({ a, b }) {
      const out = new Float32Array(TINY);
      return () => {
        for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
        return out;
      };
    },
  },
  {
    // The same with a number that is new on each call, as a gain or a threshold is.
    name: 'tiny_scale',
    target: 2,
    against: 'numpy-ts',
    // Each contender is at another turn when its result is checked.
    tolerance: 1e-3,
    inputs: () => ({ a: uniform('float32', -1, 1, [TINY]) }),
    oplane: ({ a }, op) => withGains((gain) => op.mul(a, gain)),
    numpy: ({ a }, np) => withGains((gain) => np.multiply(a, gain)),
    tfjs: ({ a }, tf) => withGains((gain) => tf.mul(a, gain)),
    js({ a }) {
      const out = new Float32Array(TINY);
      return withGains((gain) => {
        for (let i = 0; i < out.length; i++) out[i] = a[i] * gain;
        return out;
      });
    },
  },
];
