// fft.js takes powers of two.
import FFT from 'fft.js';
import { plainJs } from './plain-js.js';

/** The call that transforms each `n` values of `x`, into memory allocated beforehand. */
function rfft(x, n) {
  const fft = new FFT(n);
  const rows = Array.from({ length: x.length / n }, (_, i) => x.subarray(i * n, (i + 1) * n));
  // It needs room for the bins that it leaves out, which the next row then overwrites.
  const out = new Float32Array(rows.length * (n + 2) + n);
  const targets = rows.map((_, i) => out.subarray(i * (n + 2), i * (n + 2) + 2 * n));
  const bins = out.subarray(0, -n);
  return () => {
    for (let i = 0; i < rows.length; i++) fft.realTransform(targets[i], rows[i]);
    return bins;
  };
}

export const load = () => ({ ...plainJs, name: 'fft.js', key: 'fftJs', api: { rfft } });
