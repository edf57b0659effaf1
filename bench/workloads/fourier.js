// Real Fourier transforms, alone and in batches.
import { uniform } from '../harness/inputs.js';
import { realFft } from '../plain/real-fft.js';

function rfft(rows, n) {
  const dedicated = n & (n - 1) ? undefined : ({ x }, library) => library.rfft(x, n);
  return {
    name: rows === 1 ? `rfft_${n}` : `rfft_${rows}x${n}`,
    target: 1,
    // A typical bin has a size of about √n, and one near zero is no more accurate than the others.
    absoluteTolerance: 1e-5 * Math.sqrt(n),
    inputs: () => ({ x: uniform('float32', -1, 1, [rows, n]) }),
    oplane:
      ({ x }, op) =>
      () =>
        op.rfft(x),
    pffft: n % 32 ? undefined : ({ x }, library) => library.rfft(x, n),
    fftJs: dedicated,
    fourierTransform: dedicated,
    numpy:
      ({ x }, np) =>
      () =>
        np.fft.rfft(x),
    js({ x }) {
      const { input, run } = realFft(n);
      const out = new Float32Array(rows * (n + 2));
      return () => {
        for (let row = 0; row < rows; row++) {
          for (let i = 0; i < n; i++) input[i] = x[row * n + i];
          run(out, row * (n + 2));
        }
        return out;
      };
    },
  };
}

/** As the dedicated packages work: planned once, and into memory allocated beforehand. */
const planned = (workload) => ({
  ...workload,
  name: `${workload.name}_planned`,
  reusesResult: true,
  oplane({ x }, op) {
    const plan = op.plan((signal) => op.rfft(signal), [x]);
    const options = { out: plan.run(), workspace: op.workspace(plan.workspaceSize) };
    return () => plan.run(options);
  },
  numpy: undefined,
});

export default [
  rfft(1, 1024),
  planned(rfft(1, 1024)),
  rfft(1, 4096),
  rfft(1, 65536),
  rfft(1, 655360),
  rfft(1024, 1024),
  rfft(3000, 400),
];
