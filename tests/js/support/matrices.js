// Hard matrices, and the residuals by which LAPACK's own tests judge a factorisation. The products
// are matmul's in complex128, which tests/js/operators/products.test.js holds to plain loops.
const FACTORISED = ['float32', 'float64', 'complex64', 'complex128'];

const isSingle = (dtype) => ['float32', 'complex64'].includes(dtype);
const epsilonOf = (dtype) => (isSingle(dtype) ? 2 ** -23 : 2 ** -52);
const wide = (x) => x.to('complex128');
const times = (...factors) => factors.map(wide).reduce((left, right) => left.matmul(right));
const adjoint = (x) => x.mT.conj();
const size = (x) => wide(x).norm().toNumber();

function noise(op, shape, dtype, seed = 1) {
  const part = (seed) => op.randn(shape, { seed, dtype: 'float64' });
  return (dtype.startsWith('complex') ? op.complex(part(seed), part(seed + 99)) : part(seed)).to(
    dtype,
  );
}

/** `x` times a reflection, which keeps its singular values. */
function reflected(op, x, seed) {
  const v = noise(op, [1, x.shape[1]], x.dtype, seed);
  return x.sub(
    x
      .matmul(adjoint(v))
      .matmul(v)
      .mul(2 / size(v) ** 2),
  );
}

function withSingularValues(op, shape, dtype, valueAt) {
  const values = Float64Array.from({ length: shape[1] }, (_, i) => valueAt(i / shape[1], i));
  const diagonal = op.eye(shape[0], { m: shape[1], dtype }).mul(op.tensor(values));
  return reflected(op, reflected(op, diagonal, 3).T, 4).T;
}

const ramp = (op, n, decades) =>
  op.linspace(0, -decades * Math.LN10, n, { dtype: 'float64' }).exp();

/** Each makes a matrix in a dtype of double precision, to be rounded to one with this epsilon. */
const KINDS = {
  random: (op, shape, dtype) => noise(op, shape, dtype),
  graded: (op, shape, dtype) =>
    noise(op, shape, dtype)
      .mul(ramp(op, shape[1], 8))
      .mul(ramp(op, shape[0], 8).unsqueeze(1)),
  'graded upwards': (op, shape, dtype) => KINDS.graded(op, shape, dtype).flip([0, 1]),
  'ill-conditioned': (op, shape, dtype, epsilon) =>
    withSingularValues(op, shape, dtype, (x) => (64 * epsilon) ** x),
  clustered: (op, shape, dtype, epsilon) =>
    withSingularValues(op, shape, dtype, (_, i) => 1 + (i % 2) + i * epsilon),
  huge: (op, shape, dtype, epsilon) => noise(op, shape, dtype).mul(epsilon > 1e-10 ? 1e33 : 1e300),
  tiny: (op, shape, dtype, epsilon) =>
    noise(op, shape, dtype).mul(epsilon > 1e-10 ? 1e-28 : 1e-290),
};

const SINGULAR_KINDS = {
  'rank-deficient': (op, [rows, columns], dtype) =>
    noise(op, [rows, 2], dtype).matmul(noise(op, [2, columns], dtype, 2)),
  zero: (op, shape, dtype) => op.zeros(shape, { dtype }),
  ones: (op, shape, dtype) => op.ones(shape, { dtype }),
  defective: (op, shape, dtype) =>
    op.eye(shape[0], { m: shape[1], dtype }).roll(1, { dims: 1 }).triu(),
  cyclic: (op, shape, dtype) => op.eye(shape[0], { m: shape[1], dtype }).roll(1, { dims: 1 }),
};

function matrixOf(op, kind, shape, dtype) {
  const double = dtype.startsWith('complex') ? 'complex128' : 'float64';
  return (KINDS[kind] ?? SINGULAR_KINDS[kind])(op, shape, double, epsilonOf(dtype)).to(dtype);
}

/** The distance between two matrices, in units of n ε `scale`, where `a` gives n and ε. */
function residual(a, actual, expected, scale = size(a)) {
  const distance = size(wide(actual).sub(expected));
  return distance === 0 ? 0 : distance / scale / (Math.max(...a.shape) * epsilonOf(a.dtype));
}

/** How far the columns of `q` are from orthonormal, in the same units. */
const skewness = (op, a, q) => residual(a, times(adjoint(q), q), op.eye(q.shape[1]), 1);

module.exports = {
  FACTORISED,
  KINDS,
  SINGULAR_KINDS,
  adjoint,
  matrixOf,
  noise,
  residual,
  size,
  skewness,
  times,
  wide,
};
