// PFFFT's SIMD build. Its real transforms take multiples of 32 made of twos, threes and fives.
import createModule from '@echogarden/pffft-wasm/simd';

const [REAL, FORWARD] = [0, 0];

export async function load() {
  const wasm = await createModule();
  const allocate = (length) => ({ address: wasm._pffft_aligned_malloc(4 * length), length });
  const floats = ({ address, length }) => new Float32Array(wasm.HEAPF32.buffer, address, length);

  /** The call that transforms each `n` values of `x`, into memory allocated beforehand. */
  function rfft(x, n) {
    const setup = wasm._pffft_new_setup(n, REAL);
    const [out, work] = [{ ...allocate(x.length), n }, allocate(n).address];
    const transform = wasm._pffft_transform_ordered;
    return () => {
      for (let at = 0; at < 4 * x.length; at += 4 * n) {
        transform(setup, x.address + at, out.address + at, work, FORWARD);
      }
      return out;
    };
  }

  return {
    name: 'pffft',
    key: 'pffft',
    api: { rfft },
    upload({ data }) {
      const array = allocate(data.length);
      floats(array).set(data);
      return array;
    },
    // It packs the last bin into the first one's imaginary part.
    download({ n, ...packed }) {
      const bins = new Float32Array((packed.length / n) * (n + 2));
      for (let row = 0, at = 0; at < bins.length; row++, at += n + 2) {
        bins.set(floats(packed).subarray(row * n, (row + 1) * n), at);
        [bins[at + n], bins[at + 1]] = [bins[at + 1], 0];
      }
      return bins;
    },
    release() {},
  };
}
