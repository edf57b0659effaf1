// fourier-transform takes powers of two, and gives real and imaginary parts apart.
import { fft } from 'fourier-transform';
import { plainJs } from './plain-js.js';

/** The call that transforms each `n` values of `x`, into memory allocated beforehand. */
function rfft(x, n) {
  const rows = Array.from({ length: x.length / n }, (_, i) => x.subarray(i * n, (i + 1) * n));
  const out = rows.map(() => [new Float64Array(n / 2 + 1), new Float64Array(n / 2 + 1)]);
  return () => {
    for (let i = 0; i < rows.length; i++) fft(rows[i], out[i]);
    return out;
  };
}

const interleaved = ([re, im]) => [...re].flatMap((value, k) => [value, im[k]]);

export const load = () => ({
  ...plainJs,
  name: 'fourier-transform',
  key: 'fourierTransform',
  api: { rfft },
  download: (rows) => rows.flatMap(interleaved),
});
