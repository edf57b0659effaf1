import { uniform } from '../harness/inputs.js';

const TINY = 16;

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
];
