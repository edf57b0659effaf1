// Statistics, calculus and signal processing that each library calls in its own way.
import { entry, firstOf, FLOAT } from './entry.js';
import { count, ODD, SCANNED, UNARY, VECTORS } from './layouts.js';

const along = (length) => (size) => ({ shape: [count(size)], lastShape: [length] });
const VARIABLES = Object.fromEntries(
  [3, 32].map((n) => [`${n} variables`, (size) => ({ shape: [n, Math.floor(count(size) / n)] })]),
);

// prettier-ignore
const statistics = [
  entry('varMean', 'any', SCANNED, {
    oplane: (op, [x], { dim }) => firstOf(op.varMean(x, { dim, correction: 0 })),
    tfjs: (tf, [x], { dim }) => firstOf(Object.values(tf.moments(x, dim)).reverse()),
  }),
  entry('frexp', 'any', UNARY, {
    oplane: (op, [x]) => firstOf(op.frexp(x)),
    numpy: (np, [x]) => firstOf(np.frexp(x)),
  }, FLOAT),
  entry('nanmedian', 'any', ODD, {
    oplane: (op, [x]) => op.nanmedian(x),
    numpy: (np, [x]) => np.nanmedian(x),
  }),
  entry('nanquantile', 'any', VECTORS, {
    oplane: (op, [x]) => op.nanquantile(x, 0.9),
    numpy: (np, [x]) => np.nanquantile(x, 0.9),
  }, FLOAT),
  entry('kthvalue', 'any', VECTORS, {
    oplane: (op, [x], { size }) => firstOf(op.kthvalue(x, 1 + (size >> 2))),
    numpy(np, [x], { size }) {
      const parted = np.partition(x, size >> 2);
      const value = parted.data[size >> 2];
      parted.dispose();
      return value;
    },
  }),
  ...['cov', 'corrcoef'].map((name) => entry(name, 'any', VARIABLES, {
    oplane: (op, [x]) => op[name](x),
    numpy: (np, [x]) => np[name](x),
    jax: ({ np }, [x]) => np[name](x),
  }, FLOAT)),
  entry('histogram', 'any', VECTORS, {
    oplane: (op, [x]) => firstOf(op.histogram(x, 64, { range: [-8, 8] })),
    numpy: (np, [x]) => firstOf(np.histogram(x, 64, [-8, 8])),
  }),
  entry('histogramdd', 'any', { pairs: (size) => ({ shape: [count(size) >> 1, 2] }) }, {
    oplane: (op, [x]) => firstOf(op.histogramdd(x, [8, 8], { range: [-8, 8, -8, 8] })),
    numpy: (np, [x]) => firstOf(np.histogramdd(x, [8, 8], [[-8, 8], [-8, 8]])),
  }),
];

// prettier-ignore
const calculus = [
  entry('diff', 'any', SCANNED, {
    oplane: (op, [x], { dim }) => op.diff(x, { dim }),
    numpy: (np, [x], { dim }) => np.diff(x, 1, dim),
    jax: ({ np }, [x], { dim }) => np.diff(x, 1, dim),
  }),
  entry('gradient', 'any', SCANNED, {
    oplane: (op, [x], { dim }) => op.gradient(x, { dim })[0],
    numpy: (np, [x], { dim }) => np.gradient(x, 1, dim),
  }, FLOAT),
  entry('trapezoid', 'positive', SCANNED, {
    oplane: (op, [y], { dim }) => op.trapezoid(y, { dim }),
    numpy: (np, [y], { dim }) => np.trapezoid(y, undefined, 1, dim),
    jax: ({ np }, [y], { dim }) => np.trapezoid(y, null, { axis: dim }),
  }, FLOAT),
  entry('interp', 'any,sorted', { 'among 100': along(100) }, {
    oplane: (op, [x, points]) => op.interp(x, points, points),
    numpy: (np, [x, points]) => np.interp(x, points, points),
  }, FLOAT),
];

/** numpy-ts reads a real array wrongly in irfft2, so both libraries first make it complex. */
function onComplex(copy, transform) {
  const result = transform(copy);
  copy.dispose();
  return result;
}

function transform(name, layouts) {
  const takesComplex = name === 'irfft2';
  const calls = {
    oplane: (op, [x]) => (takesComplex ? onComplex(x.to('complex64'), op[name]) : op[name](x)),
    numpy: (np, [x]) =>
      takesComplex ? onComplex(x.astype('complex64'), np.fft[name]) : np.fft[name](x),
  };
  // A spectrum's errors are relative to its largest value.
  return entry(name, 'fraction', layouts, calls, { ...FLOAT, absoluteTolerance: 0.02 });
}

const VOLUME = {
  volume: ([rows, columns]) => ({ shape: [4, Math.ceil(rows / 4), columns] }),
};

// prettier-ignore
const signals = [
  ...['fft2', 'ifft2', 'rfft2', 'irfft2', 'ihfft'].map((name) => transform(name, UNARY)),
  ...['fftn', 'ifftn', 'rfftn'].map((name) => transform(name, VOLUME)),
  ...['fftshift', 'ifftshift'].map((name) => entry(name, 'any', UNARY, {
    oplane: (op, [x]) => op[name](x),
    numpy: (np, [x]) => np.fft[name](x),
    jax: ({ np }, [x]) => np.fft[name](x),
  })),
  ...['fftfreq', 'rfftfreq'].map((name) => entry(name, '', VECTORS, {
    oplane: (op, _, { size }) => op[name](size),
    numpy: (np, _, { size }) => np.fft[name](size),
    jax: ({ np }, _, { size }) => np.fft[name](size),
  }, FLOAT)),
  entry('hammingWindow', '', { even: (size) => ({ shape: [count(size) & ~1] }) }, {
    oplane: (op, _, { size }) => op.hammingWindow(size),
    tfjs: (tf, _, { size }) => tf.signal.hammingWindow(size),
  }, FLOAT),
  entry('blackmanWindow', '', VECTORS, {
    oplane: (op, _, { size }) => op.blackmanWindow(size, { periodic: false }),
    jax: ({ np }, _, { size }) => np.blackman(size),
  }, FLOAT),
  ...Object.entries({ convolve: [5, 63], fftconvolve: [1001] }).map(([name, lengths]) =>
    entry(name, 'positive,positive', Object.fromEntries(lengths.map((n) => [`${n} taps`, along(n)])), {
      oplane: (op, [x, y]) => op[name](x, y),
      numpy: (np, [x, y]) => np.convolve(x, y),
      jax: ({ np }, [x, y]) => np.convolve(x, y),
    }, FLOAT)),
];

export const analysis = [...statistics, ...calculus, ...signals];
