// Workloads that select, fill, reorder or convert elements.
import { SIZE, uniform } from '../harness/inputs.js';

const SIDE = 1024;
const TILE = 16;

export default [
  {
    name: 'masked_select',
    target: 3.5,
    inputs: () => ({ x: uniform('float32', -1, 1), mask: uniform('bool', 0, 2) }),
    oplane:
      ({ x, mask }, op) =>
      () =>
        op.maskedSelect(x, mask),
    numpy:
      ({ x, mask }, np) =>
      () =>
        np.extract(mask, x),
    tfjs:
      ({ x, mask }, tf) =>
      () =>
        tf.booleanMaskAsync(x, mask),
    ort: (inputs, { model }) => model(inputs, { y: ['Compress', ['x', 'mask']] }),
    js({ x, mask }) {
      const out = new Float32Array(SIZE);
      return () => {
        let count = 0;
        // No branch, which a random mask would mispredict half the time.
        for (let i = 0; i < x.length; i++) {
          out[count] = x[i];
          count += mask[i];
        }
        return out.subarray(0, count);
      };
    },
  },
  {
    name: 'fill',
    target: 0.9,
    inputs: () => ({ x: uniform('float32', -1, 1) }),
    inPlace: true,
    oplane:
      ({ x }) =>
      () =>
        x.fill_(1.5),
    numpy:
      ({ x }) =>
      () => {
        x.fill(1.5);
        return x;
      },
    js:
      ({ x }) =>
      () =>
        x.fill(1.5),
  },
  {
    name: 'transpose',
    target: 3,
    inputs: () => ({ x: uniform('float32', -1, 1, [SIDE, SIDE]) }),
    oplane({ x }) {
      const view = x.transpose(0, 1);
      return () => view.contiguous();
    },
    numpy({ x }, np) {
      const view = np.transpose(x);
      return () => np.ascontiguousarray(view);
    },
    tfjs:
      ({ x }, tf) =>
      () =>
        tf.transpose(x),
    jax: ({ x }, { jitted, np }) => jitted((matrix) => np.transpose(matrix), x),
    ort: (inputs, { model }) => model(inputs, { y: ['Transpose', ['x'], { perm: [1, 0] }] }),
    js({ x }) {
      const out = new Float32Array(SIDE * SIDE);
      return () => {
        for (let top = 0; top < SIDE; top += TILE) {
          for (let left = 0; left < SIDE; left += TILE) {
            for (let i = top; i < top + TILE; i++) {
              for (let j = left; j < left + TILE; j++) out[i * SIDE + j] = x[j * SIDE + i];
            }
          }
        }
        return out;
      };
    },
  },
  {
    name: 'cast_f16',
    target: 3,
    inputs: () => ({ x: uniform('float32', -10, 10) }),
    oplane:
      ({ x }) =>
      () =>
        x.to('float16'),
    numpy:
      ({ x }) =>
      () =>
        x.astype('float16'),
    ort: (inputs, { model, typeCode }) =>
      model(inputs, { y: ['Cast', ['x'], { to: typeCode('float16') }] }),
    js({ x }) {
      const out = new Float16Array(SIZE);
      return () => {
        out.set(x);
        return out;
      };
    },
  },
];
