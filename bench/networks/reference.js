// Networks with seeded random weights, and PyTorch's results from tests/reference/networks.py.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const FILE = new URL('../../tests/fixtures/networks/results.json.gz', import.meta.url);
const NETWORKS = JSON.parse(gunzipSync(readFileSync(FILE)));

function noise([shape, centre, spread], seed) {
  const data = new Float32Array(shape.reduce((size, length) => size * length));
  for (let i = 0; i < data.length; i++) {
    let x = Math.imul(i + (seed << 22), 0x9e3779b1);
    x = Math.imul(x ^ (x >>> 15), 0x2c1b3c6d);
    x = Math.imul(x ^ (x >>> 12), 0x297a2d39);
    data[i] = centre + spread * ((x >>> 8) / 2 ** 23 - 1);
  }
  return { data, dtype: 'float32', shape };
}

/**
 * `inputs()` gives the network's `input`, and its weights by PyTorch's names. `expected` is what
 * `canonical` keeps of PyTorch's result.
 */
export function reference(name) {
  const { tensors, step, values } = NETWORKS[name];
  return {
    inputs: () =>
      Object.fromEntries(Object.entries(tensors).map(([key, each], i) => [key, noise(each, i)])),
    canonical: (result) => result.filter((_, i) => i % step === 0),
    expected: Float32Array.from(values),
  };
}
