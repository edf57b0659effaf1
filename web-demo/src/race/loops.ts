// The longer of the plain loops. Each writes into `out`, and returns the part that it filled.

/** Applies the 3 × 3 filter at the start of `weights` wherever it fits in a square image. */
export function convolve(
  image: Float32Array,
  side: number,
  weights: Float32Array,
  out: Float32Array,
): Float32Array {
  const [a, b, c, d, e, f, g, h, k] = weights;
  let count = 0;
  for (let row = 0; row < side - 2; row++) {
    for (let top = row * side, end = top + side - 2; top < end; top++) {
      const middle = top + side;
      const bottom = middle + side;
      let sum = a * image[top] + b * image[top + 1] + c * image[top + 2];
      sum += d * image[middle] + e * image[middle + 1] + f * image[middle + 2];
      out[count++] = sum + g * image[bottom] + h * image[bottom + 1] + k * image[bottom + 2];
    }
  }
  return out.subarray(0, count);
}

/** Makes `n` rows, each with its right-hand side at its end, upper triangular. */
function eliminate(rows: Float64Array, n: number): void {
  const width = n + 1;
  for (let k = 0; k < n; k++) {
    const top = k * width;
    let best = top;
    for (let row = top + width; row < rows.length; row += width) {
      if (Math.abs(rows[row + k]) > Math.abs(rows[best + k])) best = row;
    }
    for (let j = k; best !== top && j < width; j++) {
      const value = rows[top + j];
      rows[top + j] = rows[best + j];
      rows[best + j] = value;
    }
    for (let row = top + width; row < rows.length; row += width) {
      const factor = rows[row + k] / rows[top + k];
      for (let j = k + 1; j < width; j++) rows[row + j] -= factor * rows[top + j];
    }
  }
}

let scratch = new Float64Array();

/** Solves a system for each `n` × `n` matrix, by Gaussian elimination with partial pivoting. */
export function solveEach(
  matrices: Float32Array,
  vectors: Float32Array,
  n: number,
  out: Float32Array,
): Float32Array {
  const width = n + 1;
  if (scratch.length !== n * width) scratch = new Float64Array(n * width);
  const rows = scratch;
  const count = matrices.length / n;
  for (let first = 0; first < count; first += n) {
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < n; j++) rows[i * width + j] = matrices[(first + i) * n + j];
      rows[i * width + n] = vectors[first + i];
    }
    eliminate(rows, n);
    for (let i = n - 1; i >= 0; i--) {
      let value = rows[i * width + n];
      for (let j = i + 1; j < n; j++) value -= rows[i * width + j] * rows[j * width + n];
      out[first + i] = rows[i * width + n] = value / rows[i * width + i];
    }
  }
  return out.subarray(0, count);
}
