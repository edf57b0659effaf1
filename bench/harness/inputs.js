/** @typedef {{ data: ArrayBufferView, dtype: string, shape: number[] }} Input */

export const SIZE = 2 ** 20;

const ARRAYS = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int32: Int32Array,
  float16: Float16Array,
  float32: Float32Array,
  float64: Float64Array,
};

let state = 0x9e3779b9;

/** The next number in [0, 1) of a xorshift sequence that is the same in every run. */
function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}

/** An input of values uniform in [low, high), truncated if the dtype is not a float. */
export function uniform(dtype, low, high, shape = [SIZE]) {
  const data = new ARRAYS[dtype](shape.reduce((size, length) => size * length, 1));
  for (let i = 0; i < data.length; i++) data[i] = low + (high - low) * random();
  return { data, dtype, shape };
}
