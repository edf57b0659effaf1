// Transforms over several dimensions and filters, at sizes and values beyond the fixtures'.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

const EPSILON = { float32: 2 ** -23, complex64: 2 ** -23, complex128: 2 ** -52 };

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  const widened = (x) => x.to(x.dtype.startsWith('complex') ? 'complex128' : 'float64');
  const largest = (x) => widened(x).abs().max().item();

  function expectWithin(ulps, actual, expected, size = largest(expected)) {
    expect(actual.shape).toEqual(expected.shape);
    const error = largest(widened(actual).sub(expected));
    expect(error / size).toBeLessThanOrEqual(ulps * EPSILON[actual.dtype]);
  }

  // Smooth lengths, primes on both sides of 61, and the ends of what goes down columns.
  test.each([1, 2, 32, 61, 67, 134, 360, 1021, 4096, 4097])('%d rows match fft', (rows) => {
    for (const dtype of ['complex64', 'complex128']) {
      const x = op.randn([2, rows, 19], { seed: rows, dtype });
      for (const [whole, part] of [
        ['fft2', 'fft'],
        ['ifft2', 'ifft'],
      ]) {
        const options = { norm: 'ortho' };
        const alongRows = op[part](widened(x), options);
        const inTurn = op[part](alongRows, { ...options, dim: 1 });
        op.scope(() => expectWithin(16, x[whole](options), inTurn));
      }
    }
  });

  test.each([2 ** 126, 2 ** -126])('scaled transforms keep their bound at a size of %d', (size) => {
    const x = op.rand([256, 33], { seed: 1, dtype: 'complex64' }).add(1).mul(size);
    for (const name of ['ifft2', 'irfft2']) expectWithin(16, x[name](), widened(x)[name]());
    const forward = { norm: 'forward' };
    expectWithin(16, x.real().rfft2(forward), widened(x.real()).rfft2(forward));
  });

  test.each([
    [5000, 3000],
    [70000, 300],
    [1, 9000],
  ])('convolve and fftconvolve agree on %d by %d samples', (n, m) => {
    for (const draw of ['rand', 'randn']) {
      const [x, y] = [op[draw]([n], { seed: 1 }), op[draw]([m], { seed: 2 })];
      for (const mode of ['full', 'valid', 'same']) {
        const exact = op.fftconvolve(widened(x), widened(y), { mode });
        const norms = x.norm().item() * y.norm().item();
        expectWithin(4, op.convolve(x, y, { mode }), exact, norms);
        expectWithin(4, op.fftconvolve(x, y, { mode }), exact, norms);
      }
    }
  });

  test('lfilter carries its state along a long signal', () => {
    const x = op.randn([2, 300000], { seed: 1 });
    const [a, b] = [
      [1, -1.97, 0.98],
      [0.01, 0.02, 0.01],
    ];
    const rows = x.toArray().map((row) => {
      const y = [];
      const at = (values, i) => (i < 0 ? 0 : values[i]);
      row.forEach((_, i) => {
        const fed = b[0] * row[i] + b[1] * at(row, i - 1) + b[2] * at(row, i - 2);
        y.push(fed - a[1] * at(y, i - 1) - a[2] * at(y, i - 2));
      });
      return Float64Array.from(y);
    });
    expectWithin(1, op.lfilter(x, a, b, { clamp: false }), op.tensor(rows));
  });

  test('one sample beside a longer operand gives one result', () => {
    const [one, many] = [op.tensor([2]), op.tensor([0.25, 3, 4, 5, 6])];
    const room = op.zeros([5]);
    op.convolve(one, many, { mode: 'same', out: room.index(':1') });
    expect(room.toArray()).toEqual([8, 0, 0, 0, 0]);
    expect(op.lfilter(one, [1, 0, 0, 0, 0], many).toArray()).toEqual([0.5]);
  });

  test('a NaN reaches only the results that depend on it', () => {
    const x = op.tensor([1, 1, NaN, 1, 1, 1]);
    expect(op.convolve(x, op.ones([2])).toArray()).toEqual([1, 2, NaN, NaN, 2, 2, 1]);
    expect(op.lfilter(x, [2, -1], [1, 0]).toArray()).toEqual([0.5, 0.75, NaN, NaN, NaN, NaN]);
  });

  test.each([
    [44100, 16000],
    [16000, 44101],
    [48000, 100],
  ])('resample from %d to %d keeps a tone, to its bound', (from, to) => {
    const tone = (rate) =>
      op
        .arange(2 * rate, { dtype: 'float64' })
        .mul((2 * Math.PI * 3) / rate)
        .sin();
    const x = tone(from).to('float32');
    const exact = op.resample(widened(x), from, to);
    expectWithin(4, op.resample(x, from, to), exact, 1);
    expect(largest(exact.sub(tone(to)).index('20:-20'))).toBeLessThan(2e-3);
  });

  test('empty signals and batches give empty results', () => {
    const [none, short] = [op.empty([0, 5]), op.empty([3, 0])];
    expect(op.convolve(none, op.ones([2])).shape).toEqual([0, 6]);
    expect(op.fftconvolve(none, op.ones([2])).shape).toEqual([0, 6]);
    expect([none, short].map((x) => op.lfilter(x, [1], [1]).shape)).toEqual([
      [0, 5],
      [3, 0],
    ]);
    expect([none, short].map((x) => op.resample(x, 1, 2).shape)).toEqual([
      [0, 10],
      [3, 0],
    ]);
    expect(op.empty([0, 4, 6]).rfft2().shape).toEqual([0, 4, 4]);
  });
});

describe('on the AI Core', () => {
  let op;
  beforeAll(async () => {
    op = await createRuntime();
  });

  test.each(['fft2', 'ifft2', 'rfft2', 'irfft2'])('%s is two steps, and copies nothing', (name) => {
    const x = op.empty([96, 64], { dtype: name === 'rfft2' ? 'float32' : 'complex64' });
    for (const norm of ['backward', 'ortho']) {
      const { steps } = op.plan(() => x[name]({ norm }));
      expect(steps.map(({ primitives }) => primitives)).toEqual([['fft'], ['fft']]);
    }
  });

  const [SHAPE, ARGUMENT, DTYPE] = ['SHAPE_MISMATCH', 'INVALID_ARGUMENT', 'UNSUPPORTED_DTYPE'];
  const withKaiser = { resamplingMethod: 'sinc_interp_kaiser' };

  test.each([
    [ARGUMENT, "'s' has 0", (x) => x.fft2({ s: [0, 2] })],
    [ARGUMENT, "'s' is [2]", (x) => x.fft2({ s: [2] })],
    [ARGUMENT, "'dim' is []", (x) => x.rfftn({ dim: [] })],
    [ARGUMENT, "'input' has size 1 along dimension 1", (x) => x.index(':', ':1').irfft2()],
    [ARGUMENT, "'n' is -1", () => op.fftfreq(-1)],
    [ARGUMENT, "'windowLength' is -1", () => op.hammingWindow(-1)],
    [ARGUMENT, "'beta' is 800", () => op.kaiserWindow(8, { beta: 800 })],
    [ARGUMENT, "'fMin' is 900", () => op.melscaleFbanks(9, 900, 800, 4, 8000)],
    [SHAPE, "'x' has shape [2, 3] and 'y' [3, 2]", (x) => op.convolve(x, x.T)],
    [SHAPE, "'y' [0]", (x) => op.fftconvolve(x, op.empty([0]))],
    [SHAPE, "'aCoeffs' has shape [2] and 'bCoeffs' [1]", (x) => op.lfilter(x, [1, 0], [1])],
    [SHAPE, "'waveform' has shape [3, 2]", (x) => op.lfilter(x.T, x, x)],
    [DTYPE, "'waveform' is int32", (x) => op.lfilter(x.to('int32'), [1], [1])],
    [ARGUMENT, "'newFreq' is 0", (x) => op.resample(x, 2, 0)],
    [ARGUMENT, "'rolloff' is 0", (x) => op.resample(x, 2, 1, { rolloff: 0 })],
    [ARGUMENT, "'beta' is NaN", (x) => op.resample(x, 2, 1, { ...withKaiser, beta: NaN })],
  ])('%s: %s', (code, words, call) => {
    const { message } = expectRefusal(op, code, () => op.scope(() => call(op.ones([2, 3]))));
    expect(message).toContain(words);
  });
});
