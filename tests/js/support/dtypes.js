// The dtypes as the tests know them, independently of the package.

const FLOAT16 = { precision: 11, minExponent: -14 };
const BFLOAT16 = { precision: 8, minExponent: -126 };
const FLOAT32 = { precision: 24, minExponent: -126 };
const FLOAT64 = { precision: 53, minExponent: -1022 };

/** Per dtype: its storage array, the storage `parts` per element, and a float's `format`. */
const DTYPES = {
  bool: { Storage: Uint8Array, parts: 1 },
  int8: { Storage: Int8Array, parts: 1 },
  int16: { Storage: Int16Array, parts: 1 },
  int32: { Storage: Int32Array, parts: 1 },
  int64: { Storage: BigInt64Array, parts: 1 },
  uint8: { Storage: Uint8Array, parts: 1 },
  uint16: { Storage: Uint16Array, parts: 1 },
  uint32: { Storage: Uint32Array, parts: 1 },
  uint64: { Storage: BigUint64Array, parts: 1 },
  float16: { Storage: Uint16Array, parts: 1, format: FLOAT16 },
  bfloat16: { Storage: Uint16Array, parts: 1, format: BFLOAT16 },
  float32: { Storage: Float32Array, parts: 1, format: FLOAT32 },
  float64: { Storage: Float64Array, parts: 1, format: FLOAT64 },
  complex32: { Storage: Uint16Array, parts: 2, format: FLOAT16 },
  complex64: { Storage: Float32Array, parts: 2, format: FLOAT32 },
  complex128: { Storage: Float64Array, parts: 2, format: FLOAT64 },
};

const ALL = Object.keys(DTYPES);
const INTEGERS = ALL.filter((dtype) => dtype.includes('int'));
const FLOATS = ALL.filter((dtype) => dtype.includes('float'));
const COMPLEXES = ALL.filter((dtype) => dtype.includes('complex'));

const widthOf = (dtype) => DTYPES[dtype].Storage.BYTES_PER_ELEMENT * DTYPES[dtype].parts;
const isHalf = (dtype) => DTYPES[dtype].format?.precision < FLOAT32.precision;
const sizeOf = (shape) => shape.reduce((size, extent) => size * extent, 1);

function halfToNumber(bits, { precision, minExponent }) {
  const hidden = 1 << (precision - 1);
  const fraction = bits & (hidden - 1);
  const exponent = (bits & 0x7fff) >> (precision - 1);
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 0x7fff >> (precision - 1)) return fraction ? NaN : sign * Infinity;
  if (exponent === 0) return sign * (fraction / hidden) * 2 ** minExponent;
  return sign * (1 + fraction / hidden) * 2 ** (exponent - 1 + minExponent);
}

const everyHalf = (format) =>
  new Float64Array(2 ** 16).map((_, bits) => halfToNumber(bits, format));
const HALVES = new Map([FLOAT16, BFLOAT16].map((format) => [format, everyHalf(format)]));

/** The numbers in a dtype's storage array; complex parts stay interleaved. */
function valuesOf({ dtype, storage }) {
  const numbers = HALVES.get(DTYPES[dtype].format);
  return numbers ? new Float64Array(storage).map((bits) => numbers[bits]) : storage;
}

/** The spacing of a float dtype around `value`. */
function ulpOf(value, dtype) {
  const { precision, minExponent } = DTYPES[dtype].format;
  const magnitude = Math.abs(value);
  let exponent = Math.min(Math.floor(Math.log2(magnitude)), 1023);
  if (2 ** exponent > magnitude) exponent -= 1;
  return 2 ** Math.max(exponent, minExponent) * 2 ** (1 - precision);
}

module.exports = {
  ALL,
  COMPLEXES,
  DTYPES,
  FLOATS,
  INTEGERS,
  isHalf,
  sizeOf,
  ulpOf,
  valuesOf,
  widthOf,
};
