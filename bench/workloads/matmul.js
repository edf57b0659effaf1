// Matrix products: square, skinny, with a vector on either side, and batches of tiny ones.
import { uniform } from '../harness/inputs.js';

/** Row by row, so that the inner loop runs along memory; dot products when b is one column. */
function plainProduct(a, b, batches, m, k, n) {
  const out = new Float32Array(batches * m * n);
  const sums = new Float64Array(n);
  const byDots = () => {
    for (let i = 0; i < m; i++) {
      let sum = 0;
      for (let p = 0; p < k; p++) sum += a[i * k + p] * b[p];
      out[i] = sum;
    }
    return out;
  };
  const byRows = () => {
    for (let row = 0; row < batches * m; row++) {
      const matrix = Math.floor(row / m) * k * n;
      for (let j = 0; j < n; j++) sums[j] = 0;
      for (let p = 0; p < k; p++) {
        const factor = a[row * k + p];
        for (let j = 0; j < n; j++) sums[j] += factor * b[matrix + p * n + j];
      }
      for (let j = 0; j < n; j++) out[row * n + j] = sums[j];
    }
    return out;
  };
  return n === 1 && batches === 1 ? byDots : byRows;
}

function product(name, target, [m, k, n], batch = []) {
  return {
    name,
    target,
    tolerance: 1e-4,
    inputs: () => ({
      a: uniform('float32', 0, 1, [...batch, m, k]),
      b: uniform('float32', 0, 1, [...batch, k, n]),
    }),
    oplane:
      ({ a, b }, op) =>
      () =>
        op.matmul(a, b),
    numpy:
      ({ a, b }, np) =>
      () =>
        np.matmul(a, b),
    tfjs:
      ({ a, b }, tf) =>
      () =>
        tf.matMul(a, b),
    jax: ({ a, b }, { jitted, np }) => jitted((x, y) => np.matmul(x, y), a, b),
    ort: (inputs, { model }) => model(inputs, { y: ['MatMul', ['a', 'b']] }),
    js: ({ a, b }) => plainProduct(a, b, batch[0] ?? 1, m, k, n),
  };
}

/** numpy-ts runs out of its wasm heap on 150 MB. */
const withoutNumpy = (workload) => ({ ...workload, numpy: undefined });

export default [
  product('matmul', 1.1, [512, 512, 512]),
  product('matmul_skinny', 1, [80, 201, 3000]),
  withoutNumpy(product('matrix_vector', 1, [100_000, 384, 1])),
  withoutNumpy(product('vector_matrix', 1, [1, 100_000, 384])),
  product('matmul_tiny', 1, [4, 4, 4], [16_384]),
];
