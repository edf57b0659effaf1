const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

const PRECISIONS = [
  { real: 'float32', complex: 'complex64', epsilon: 2 ** -23 },
  { real: 'float64', complex: 'complex128', epsilon: 2 ** -52 },
];
// The relative error in the 2-norm that docs/accuracy.md states, in units of epsilon.
const BOUND = 4;

// Lengths that are transformed as a matrix, with a side that is ragged, dear or convolved.
const GRIDS = [5 * 127, 729, 23 * 29, 2 * 19 * 29, 8 * 131];
const SHORT = [
  ...Array.from({ length: 140 }, (_, i) => i + 1),
  243,
  256,
  268,
  400,
  488,
  509,
  512,
  ...GRIDS,
];
const LONG = [
  1000,
  2048,
  3 ** 7,
  4 * 59 * 61,
  2 * 10007,
  44100,
  65536,
  65537,
  61 ** 3,
  127 ** 2,
  131 * 137,
  131 * 512,
];

/** Values in [-1, 1) that float32 holds exactly. */
function noise(length, seed) {
  let state = seed;
  return Float64Array.from({ length }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >> 8) / 2 ** 23;
  });
}

/** The definition, with exactly reduced angles and compensated sums. Both sides are interleaved. */
function naiveDft(z, sign) {
  const n = z.length / 2;
  const [cosines, sines] = [new Float64Array(n), new Float64Array(n)];
  for (let k = 0; k < n; k++) {
    const halves = Math.round((2 * k) / n);
    const [angle, flip] = [(Math.PI * (2 * k - halves * n)) / n, halves % 2 ? -1 : 1];
    [cosines[k], sines[k]] = [flip * Math.cos(angle), flip * sign * Math.sin(angle)];
  }
  return z.map((_, i) => {
    const [ofRe, ofIm, imSign] = i % 2 ? [sines, cosines, 1] : [cosines, sines, -1];
    let [sum, lost] = [0, 0];
    for (let j = 0, power = 0; j < n; j++, power = (power + (i >> 1)) % n) {
      const term = z[2 * j] * ofRe[power] + imSign * z[2 * j + 1] * ofIm[power] - lost;
      const next = sum + term;
      lost = next - sum - term;
      sum = next;
    }
    return sum;
  });
}

function relativeError(tensor, expected) {
  const actual = tensor.toTypedArray();
  if (actual.length !== expected.length) return Infinity;
  let [error, size] = [0, 0];
  for (let i = 0; i < actual.length; i++) {
    error += (actual[i] - expected[i]) ** 2;
    size += expected[i] ** 2;
  }
  return Math.sqrt(error / size);
}

const DEFINED = SHORT.map((n) => {
  const [x, z] = [noise(n, n), noise(2 * n, -n)];
  const widened = z.map((_, i) => (i % 2 ? 0 : x[i / 2]));
  const bins = naiveDft(widened, -1).subarray(0, 2 * ((n >> 1) + 1));
  return { n, x, z, bins, forward: naiveDft(z, -1), backward: naiveDft(z, 1) };
});

describe.each(ENGINE_PLATFORMS)('Fourier transforms on %s', (platform) => {
  let op;
  beforeAll(async () => (op = await createRuntime({ platform })));

  describe.each(PRECISIONS)('in $real', ({ real, complex, epsilon }) => {
    const storage = (values) => (real === 'float32' ? Float32Array.from(values) : values);
    const reals = (values, shape) => op.tensor(storage(values), { dtype: real, shape });
    const complexes = (values, shape) => op.tensor(storage(values), { dtype: complex, shape });
    /** The names of the results that are further than `bound` from what they should be. */
    const inaccurate = (n, bound, results) =>
      Object.entries(results)
        .map(([name, [tensor, expected]]) => [name, relativeError(tensor, expected) / epsilon])
        .filter(([, error]) => !(error <= bound))
        .map(([name, error]) => `${name} of ${n}: ${error}`);

    test('every short length matches the definition', () => {
      const failures = DEFINED.flatMap(({ n, x, z, bins, forward, backward }) =>
        op.scope(() =>
          inaccurate(n, BOUND, {
            fft: [op.fft(complexes(z)), forward],
            ifft: [op.ifft(complexes(z), { norm: 'forward' }), backward],
            rfft: [op.rfft(reals(x)), bins],
            irfft: [op.irfft(complexes(bins), { n }), x],
          }),
        ),
      );
      expect(failures).toEqual([]);
    });

    test('long signals come back from a round trip', () => {
      const failures = LONG.flatMap((n) => {
        const [x, z] = [noise(n, n), noise(2 * n, -n)];
        return op.scope(() =>
          inaccurate(n, 2 * BOUND, {
            fft: [complexes(z).fft().ifft(), z],
            rfft: [reals(x).rfft().irfft({ n }), x],
          }),
        );
      });
      expect(failures).toEqual([]);
    });

    test('an impulse, whose bins are all as large as the largest, stays within maxUlp', () => {
      const { maxUlp } = op.operators.find(({ name }) => name === 'fft');
      for (const n of LONG) {
        const impulse = new Float64Array(n);
        impulse[7] = 1.99;
        const bins = op.scope(() => op.fft(reals(impulse)).toTypedArray());
        const height = storage(impulse)[7];
        let worst = 0;
        for (let k = 0; k < n; k++) {
          const power = (7 * k) % n;
          const angle = (2 * Math.PI * (2 * power > n ? n - power : -power)) / n;
          const re = Math.abs(bins[2 * k] - height * Math.cos(angle));
          worst = Math.max(worst, re, Math.abs(bins[2 * k + 1] - height * Math.sin(angle)));
        }
        expect(worst / epsilon).toBeLessThanOrEqual(maxUlp);
      }
    });

    test('a row has the same bits alone and in any batch, even beside NaN', () => {
      for (const [n, name] of [6, 35, 67, 400, 729, 1030].flatMap((n) =>
        ['fft', 'ifft', 'rfft', 'irfft'].map((name) => [n, name]),
      )) {
        op.scope(() => {
          const batch = reals(noise(43 * n, n).fill(NaN, 0, n), [43, n]);
          const together = op[name](batch);
          for (const row of [1, 22, 42]) {
            const alone = op[name](batch.select(0, row)).toTypedArray();
            expect(alone.some(Number.isNaN)).toBe(false);
            expect(together.select(0, row).toTypedArray().join()).toBe(alone.join());
          }
        });
      }
    });

    test('a scaled transform neither overflows nor underflows where its result fits', () => {
      const [huge, tiny] = real === 'float32' ? [2 ** 127, 2 ** -125] : [2 ** 1023, 2 ** -1021];
      for (const n of [6, 9, 67, 256, 729, 20_000]) {
        op.scope(() => {
          const heights = [1.5 * huge, 1.1, 1.1 * tiny];
          const rows = reals(Float64Array.from(heights), [3, 1]).expand([3, n]);
          const forward = { norm: 'forward' };
          for (const spikes of [
            rows.ifft(),
            rows.irfft({ n }),
            rows.fft(forward),
            rows.rfft(forward),
          ]) {
            const firsts = spikes.select(1, 0).abs().toArray();
            const errors = firsts.map((first, i) => Math.abs(first / heights[i] - 1) / epsilon);
            expect(Math.max(...errors)).toBeLessThanOrEqual(16);
            expect(spikes.isfinite().all().item()).toBe(true);
          }
        });
      }
    });

    test('an impulse near the largest number has bins as large', () => {
      const height = real === 'float32' ? 2 ** 127 : 2 ** 1023;
      for (const n of [4, 6, 134, 256, 1458]) {
        const impulse = reals(new Float64Array(n).fill(height, 0, 1));
        const ratios = impulse.rfft().abs().div(height);
        expect(ratios.sub(1).abs().amax().item() / epsilon).toBeLessThanOrEqual(16);
      }
    });

    test('a signal that is transformed again may be its own out', () => {
      const z = op.full([64], real === 'float32' ? 2 ** 127 : 2 ** 1023, { dtype: complex });
      const [height] = z.toTypedArray();
      expect(z.ifft({ out: z }).abs().toArray()).toEqual([height, ...Array(63).fill(0)]);
    });

    test('istft gives 0 where no window reaches, and the signal elsewhere', () => {
      const x = noise(4096, 1);
      const options = { window: op.hannWindow(2048, { dtype: real }), center: false };
      const back = reals(x).stft(2048, options).istft(2048, options).toTypedArray();
      expect(back[0]).toBe(0);
      // Towards either end a sample is recovered from under an ever smaller weight.
      const weight = (i) => Math.sin((Math.PI * Math.min(i, 4096 - i, 1024)) / 2048) ** 2;
      const errors = back.map((value, i) => (Math.abs(value - x[i]) * weight(i)) / epsilon);
      expect(Math.max(...errors)).toBeLessThanOrEqual(16);
    });

    test.each([2 ** -100, 2 ** 100])('istft takes a window whose peak is %d', (peak) => {
      const x = noise(500, 1);
      const options = { window: op.hannWindow(64, { dtype: real }).mul(peak), length: 500 };
      const back = reals(x).stft(64, { window: options.window }).istft(64, options);
      expect(relativeError(back, x) / epsilon).toBeLessThan(2 * BOUND);
    });

    test.each([
      [400, 160],
      [63, 9],
      [2048, 512],
    ])('istft undoes stft with frames of %i every %i', (nFft, hopLength) => {
      const x = noise(2 * 9000, nFft);
      const options = { hopLength, window: op.hannWindow(nFft, { dtype: real }) };
      const back = reals(x, [2, 9000])
        .stft(nFft, options)
        .istft(nFft, { ...options, length: 9000 });
      expect(relativeError(back, x) / epsilon).toBeLessThan(2 * BOUND);
    });
  });

  test('the first and last bins of a real signal are real, and irfft takes them so', () => {
    for (const n of [8, 9, 64, 134, 400]) {
      const bins = op.rfft(op.tensor(Float32Array.from(noise(n, n))));
      const imaginary = n % 2 ? [1] : [1, n + 1];
      expect(imaginary.map((i) => bins.data[i])).toEqual(imaginary.map(() => 0));
      const clean = op.irfft(bins, { n }).toArray();
      for (const i of imaginary) bins.data[i] = NaN;
      expect(op.irfft(bins, { n }).toArray()).toEqual(clean);
    }
  });

  test('no rows give no rows, and an empty row is padded', () => {
    expect(op.rfft(op.zeros([0, 8])).shape).toEqual([0, 5]);
    expect(
      op
        .irfft(op.zeros([2, 0]), { n: 3 })
        .toArray()
        .flat(),
    ).toEqual(Array(6).fill(0));
    expect(op.stft(op.zeros([0, 16]), 8).shape).toEqual([0, 5, 9]);
  });

  test('a length that cannot fit in memory is refused', () => {
    const x = op.ones([4]);
    for (const n of [2 ** 30, 2 ** 32 - 1, 2 ** 31 - 1]) {
      expectRefusal(op, 'OUT_OF_MEMORY', () => op.fft(x, { n }));
    }
    expectRefusal(op, 'OUT_OF_MEMORY', () => op.hannWindow(2 ** 31));
  });

  test('stft says why it cannot work', () => {
    const short = op.zeros([100]);
    expect(expectRefusal(op, 'SHAPE_MISMATCH', () => short.stft(400)).message).toMatch(
      /100 samples.*400.*'reflect'/,
    );
  });

  test('istft leaves zeros in the gaps between windows', () => {
    const options = { window: op.tensor([1, 1, 0, 1]), hopLength: 4, center: false };
    const back = op.ones([8]).stft(4, options).istft(4, options);
    expect(back.toArray()).toEqual([1, 1, 0, 1, 1, 1, 0, 1]);
  });

  test('istft does not drift where hundreds of frames overlap', () => {
    const x = op.full([2000], 0.7);
    const back = x.stft(512, { hopLength: 1 }).istft(512, { hopLength: 1 });
    expect(relativeError(back, x.toTypedArray()) / 2 ** -23).toBeLessThan(BOUND);
  });

  test('bins too large for a half type reach a wider out', () => {
    const x = op.full([4], 32768, { dtype: 'float16' });
    const out = (...shape) => op.empty(shape, { dtype: 'complex64' });
    expect(x.rfft({ out: out(3) }).toArray()[0].re).toBe(2 ** 17);
    expect(x.stft(4, { center: false, out: out(3, 1) }).toArray()[0][0].re).toBe(2 ** 17);
  });

  test('stft windows its frames as it transforms them', () => {
    const [x, window] = [op.zeros([160000]), op.hannWindow(400)];
    const options = { hopLength: 160, window, center: false };
    const plan = op.plan((x) => x.stft(400, options), [x]);
    const spectraBytes = 998 * 201 * 8;
    expect(plan.workspaceSize).toBeLessThan(1.1 * spectraBytes);
  });
});
