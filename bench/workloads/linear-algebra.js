// Factorisations in float64. Every library computes all the factors, and one of them is compared.
import { uniform } from '../harness/inputs.js';

const general = (shape) => uniform('float64', -1, 1, shape);

function definite(shape) {
  const input = general(shape);
  const n = shape.at(-1);
  input.data.forEach((_, at) => {
    const [row, column] = [Math.floor(at / n) % n, at % n];
    if (row === column) input.data[at] += n + 1;
    if (row > column) input.data[at] = input.data[at - (row - column) * (n - 1)];
  });
  return input;
}

/** Releases all of several results but one. */
function only(kept, results) {
  for (const each of Object.values(results)) if (each !== kept) each.dispose?.();
  return kept;
}
const field = (name, results) => only(results[name], results);

/** Reads a property for the work that its getter does. */
const after = (_, value) => value;
const bySize = (values) => values.map(Math.abs).sort();

const METHODS = {
  solve: {
    target: 4,
    make: definite,
    oplane: (a, b) => a.solve(b),
    numpy: (np, a, b) => np.linalg.solve(a, b),
    ml: (ml, a, b) => ml.solve(a, b),
  },
  cholesky: {
    target: 1.5,
    make: definite,
    oplane: (a) => a.cholesky(),
    numpy: (np, a) => np.linalg.cholesky(a),
    ml: (ml, a) => new ml.CholeskyDecomposition(a).lowerTriangularMatrix,
  },
  inv: {
    make: definite,
    oplane: (a) => a.inv(),
    numpy: (np, a) => np.linalg.inv(a),
    ml: (ml, a) => ml.inverse(a),
  },
  det: {
    make: general,
    oplane: (a) => a.det(),
    numpy: (np, a) => np.linalg.det(a),
    ml: (ml, a) => ml.determinant(a),
  },
  qr: {
    target: 12,
    make: general,
    canonical: bySize,
    oplane: (a) => field('R', a.qr()),
    numpy: (np, a) => field('r', np.linalg.qr(a)),
    ml(ml, a) {
      const factors = new ml.QrDecomposition(a);
      return after(factors.orthogonalMatrix, factors.upperTriangularMatrix);
    },
  },
  svd: {
    target: 3,
    make: general,
    oplane: (a) => field('S', a.svd({ fullMatrices: false })),
    numpy: (np, a) => field('s', np.linalg.svd(a, false)),
    ml: (ml, a) => new ml.SingularValueDecomposition(a).diagonal,
  },
  eigh: {
    target: 3,
    make: definite,
    oplane: (a) => field('eigenvalues', a.eigh()),
    numpy: (np, a) => field('w', np.linalg.eigh(a)),
    ml: (ml, a) => new ml.EigenvalueDecomposition(a, { assumeSymmetric: true }).realEigenvalues,
  },
  // numpy-ts gives no complex eigenvalues.
  eig: {
    target: 3,
    make: general,
    canonical: bySize,
    oplane: (a) => field('eigenvalues', a.eig()),
    ml(ml, a) {
      const { realEigenvalues, imaginaryEigenvalues } = new ml.EigenvalueDecomposition(a);
      return [...realEigenvalues, ...imaginaryEigenvalues];
    },
  },
};

// Beyond these sides, one call takes numpy-ts many seconds.
const LARGEST_FOR_NUMPY = { qr: 256, svd: 64, eigh: 64 };

function workload(name, shape) {
  const { target, make, canonical, oplane, numpy, ml } = METHODS[name];
  const isBatch = shape.length === 3;
  const takesNumpy =
    numpy &&
    !(shape.at(-2) > LARGEST_FOR_NUMPY[name]) &&
    !(isBatch && !['inv', 'det'].includes(name));
  return {
    name: `${name}_${shape.join('x')}`,
    target: (shape.join() === '256,256' && target) || 1,
    tolerance: 1e-7,
    absoluteTolerance: 1e-9,
    canonical,
    inputs: () => ({ a: make(shape), ...(name === 'solve' && { b: general(shape) }) }),
    oplane:
      ({ a, b }) =>
      () =>
        oplane(a, b),
    numpy:
      takesNumpy &&
      (({ a, b }, np) =>
        () =>
          numpy(np, a, b)),
    ml:
      ({ a, b }, api) =>
      () =>
        isBatch ? a.map((each, i) => ml(api, each, b?.[i])) : ml(api, a, b),
  };
}

const FACTORISING = ['solve', 'cholesky', 'qr', 'svd', 'eigh', 'eig'];

export default [
  ...[256, 3, 8, 32].flatMap((n) => FACTORISING.map((name) => workload(name, [n, n]))),
  ...['solve', 'cholesky', 'eigh'].map((name) => workload(name, [1024, 1024])),
  ...['qr', 'svd'].map((name) => workload(name, [20_000, 20])),
  ...[3, 4].flatMap((n) =>
    ['solve', 'inv', 'det', 'cholesky', 'svd', 'eigh'].map((name) =>
      workload(name, [100_000, n, n]),
    ),
  ),
];
