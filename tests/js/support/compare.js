const { DTYPES, ulpOf, valuesOf } = require('./dtypes');
const { HostTensor, show } = require('./host');

/**
 * @typedef {object} Tolerance
 * @property {(dtype: string) => number} [ulps] The error allowed in a result of that dtype.
 * @property {HostTensor} [scale] Where it exceeds a result, ULP are counted at this size instead.
 * @property {HostTensor} [residual] The true value minus the expected one, in ULP.
 * @property {boolean} [anyZero] Whether 0 and -0 may stand for each other.
 */

/** The error of element `i` in ULP; for a complex number, its worse part's in ULP of the modulus. */
function errorAt(i, dtype, { actual, expected, scale, residual, anyZero }) {
  const { parts, format } = DTYPES[dtype];
  let error = 0;
  for (let k = i * parts; k < (i + 1) * parts; k++) {
    const [got, wanted] = [actual[k], expected[k]];
    if (Object.is(got, wanted)) continue;
    if (!format || !Number.isFinite(got) || !Number.isFinite(wanted)) return Infinity;
    if (got === wanted && !anyZero) return Infinity;
    const otherPart = parts === 2 ? expected[k ^ 1] : NaN;
    const modulus = Number.isFinite(otherPart) ? Math.hypot(wanted, otherPart) : Math.abs(wanted);
    const size = Math.max(modulus, scale?.[i % scale.length] ?? 0);
    error = Math.max(error, Math.abs((got - wanted) / ulpOf(size, dtype) - (residual?.[k] ?? 0)));
  }
  return error;
}

function isIdentical(actual, expected) {
  for (let i = 0; i < expected.length; i++) if (!Object.is(actual[i], expected[i])) return false;
  return true;
}

function tensorMismatch(actual, expected, { ulps, scale, residual, anyZero }) {
  const { dtype, shape } = expected;
  if (actual?.dtype !== dtype || String(actual.shape) !== String(shape)) {
    return `got ${actual}, expected ${expected}`;
  }
  if (!residual && isIdentical(actual.storage, expected.storage)) return undefined;
  const { parts } = DTYPES[dtype];
  const allowed = ulps?.(dtype) ?? 0;
  const values = {
    actual: valuesOf(actual),
    expected: valuesOf(expected),
    scale: scale && valuesOf(scale),
    residual: residual && valuesOf(residual),
    anyZero,
  };
  let worst = { error: allowed };
  for (let i = 0; i < expected.storage.length / parts; i++) {
    const error = errorAt(i, dtype, values);
    if (!(error <= worst.error)) worst = { error, index: i };
  }
  if (worst.index === undefined) return undefined;
  const [got, wanted] = [actual, expected].map((host) => elementOf(host, worst.index));
  const off = Number.isFinite(worst.error) ? ` (${worst.error.toFixed(2)} ULP > ${allowed})` : '';
  return `element ${worst.index} is ${got}, expected ${wanted}${off}`;
}

/** Element `index` as text. */
function elementOf(host, index) {
  const { parts } = DTYPES[host.dtype];
  return Array.from(valuesOf(host).subarray(index * parts, (index + 1) * parts), show).join(', ');
}

/**
 * Describes the worst difference between two results, or returns undefined if they agree.
 * All NaNs are alike.
 * @param {Tolerance} tolerance Exact by default.
 */
function mismatch(actual, expected, tolerance = {}) {
  if (expected instanceof HostTensor) return tensorMismatch(actual, expected, tolerance);
  if (typeof expected !== 'object') {
    return actual === expected ? undefined : `got ${actual}, expected ${expected}`;
  }
  const [keys, actualKeys] = [expected, actual].map((value) => Object.keys(value ?? {}).sort());
  if (String(keys) !== String(actualKeys)) return `got fields ${actualKeys}, expected ${keys}`;
  for (const key of keys) {
    const scale = tolerance.scale instanceof HostTensor ? tolerance.scale : tolerance.scale?.[key];
    const problem = mismatch(actual[key], expected[key], { ...tolerance, scale });
    if (problem) return `${key}: ${problem}`;
  }
  return undefined;
}

/** The first position at which a tensor is not `expected`, or -1. Jest is slow on long arrays. */
function firstDifference(tensor, expected) {
  const actual = tensor.toTypedArray();
  if (actual.length !== expected.length) return NaN;
  return actual.findIndex((value, i) => Number(value) !== expected[i]);
}

module.exports = { elementOf, firstDifference, mismatch };
