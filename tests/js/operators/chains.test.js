// Work that goes in order is still cut into tasks. Each case is long enough for several, and must
// give the right values, with the same bits directly, in slices and on threads.
const { createRuntime } = require('oplane');

let runtimes;
beforeAll(async () => {
  runtimes = await Promise.all([1, 3].map((threads) => createRuntime({ threads })));
});
afterAll(() => runtimes.forEach((op) => op.dispose()));

const bytesOf = (array) => Buffer.from(array.buffer);

/** Evenly spread over [0, 1), in no short pattern. */
const noise = (length) => Float32Array.from({ length }, (_, i) => (i * i * 0.618034) % 1);

async function run(fn, data, shape = [data.length]) {
  const results = [];
  for (const op of runtimes) {
    const x = op.tensor(data, { shape });
    const plan = op.plan((x) => fn(x, op), [x]);
    const stream = op.stream();
    const tensors = [plan.run(), plan.run({ stream })];
    await stream.synchronize();
    results.push(...tensors.map((tensor) => tensor.toTypedArray()));
    [x, plan, ...tensors].forEach((handle) => handle.dispose());
  }
  const [first, ...others] = results;
  expect(others.map((other) => bytesOf(other).equals(bytesOf(first)))).toEqual([true, true, true]);
  return first;
}

const expectSame = (actual, expected) =>
  expect(bytesOf(actual).equals(bytesOf(expected))).toBe(true);

function largest(length, valueAt) {
  let found = 0;
  for (let i = 0; i < length; i++) found = Math.max(found, valueAt(i));
  return found;
}

test.each([
  [1, 500_001, 1],
  [5, 100_003, 1],
  [2, 30_001, 9],
  [2, 701, 300],
])('cumsum along the middle of [%i, %i, %i]', async (...shape) => {
  const [outer, length, inner] = shape;
  const data = noise(outer * length * inner);
  const totals = Float64Array.from(data, (x) => 0 - x);
  for (let i = 0; i < totals.length; i++) {
    if (i % (length * inner) >= inner) totals[i] += totals[i - inner];
  }
  expectSame(await run((x) => x.neg().cumsum(1), data, shape), Float32Array.from(totals));
});

describe.each([
  ['in memory', (x) => x],
  ['computed', (x) => x.neg().neg()],
])('long rows that are %s', (_, prepare) => {
  const LENGTH = 2 ** 19 + 3;

  // The first row's greatest element is its last, and the second begins with a piece of -Infinity.
  const data = noise(2 * LENGTH).fill(-Infinity, LENGTH, LENGTH + 2 ** 18 + 5);
  data[LENGTH - 1] = 3;
  const sums = [0, 0];
  data.forEach((x, i) => (sums[Math.floor(i / LENGTH)] += Math.exp(x)));
  const share = (i) => Math.exp(data[i]) / sums[Math.floor(i / LENGTH)];

  test.each([
    ['softmax', share],
    ['logSoftmax', (i) => Math.log(share(i))],
  ])('%s', async (name, expected) => {
    const result = await run((x) => prepare(x)[name](1), data, [2, LENGTH]);
    const error = (i) => (result[i] === expected(i) ? 0 : Math.abs(result[i] / expected(i) - 1));
    expect(largest(result.length, error)).toBeLessThan(4 * 2 ** -23);
  });

  test('softmax spreads a NaN over its row alone', async () => {
    const spoilt = data.slice().fill(NaN, 2 ** 18 + 1, 2 ** 18 + 2);
    const rowHasNan = (x) => prepare(x).softmax(1).isnan().sum({ dim: 1 });
    expect([...(await run(rowHasNan, spoilt, [2, LENGTH]))]).toEqual([BigInt(LENGTH), 0n]);
  });

  // Spread over the lanes, with a signal in each lane, and as a convolution.
  test.each([
    ['rfft', 2 ** 17],
    ['fft', 2 ** 17],
    ['rfft', 2 * 3 ** 11],
    ['ifft', 131_101],
    // With passes that are cut into parts.
    ['ifft', 4 * 59 * 61 * 7],
    ['fft', 59 * 61 * 7],
  ])('%s of length %i', async (name, n) => {
    const PLACE = 12_345;
    const impulses = new Float32Array(2 * n);
    [impulses[PLACE], impulses[n + PLACE]] = [1, 2];
    const bins = await run((x) => prepare(x)[name]({ norm: 'ortho' }), impulses, [2, n]);
    const perRow = bins.length / 4;
    const error = (i) => {
      const size = (i < perRow ? 1 : 2) / Math.sqrt(n);
      const angle = (name === 'ifft' ? 2 : -2) * Math.PI * ((((i % perRow) * PLACE) % n) / n);
      return Math.hypot(
        bins[2 * i] / size - Math.cos(angle),
        bins[2 * i + 1] / size - Math.sin(angle),
      );
    };
    expect(largest(2 * perRow, error)).toBeLessThan(16 * 2 ** -23);
  });
});

test('irfft of a long signal', async () => {
  const data = noise(2 ** 18);
  const result = await run((x) => x.rfft().irfft(), data);
  expect(largest(data.length, (i) => Math.abs(result[i] - data[i]))).toBeLessThan(16 * 2 ** -23);
});

describe('resizing', () => {
  test('a long signal, in strips', async () => {
    const LENGTH = 50_001;
    const ramps = Float64Array.from({ length: 3 * LENGTH }, (_, i) => i);
    const double = (x) => x.interpolate({ scaleFactor: 2, mode: 'linear' });
    const expected = Float64Array.from({ length: 6 * LENGTH }, (_, i) => {
      const source = (i % (2 * LENGTH)) / 2 - 0.25;
      return Math.floor(i / (2 * LENGTH)) * LENGTH + Math.min(Math.max(source, 0), LENGTH - 1);
    });
    expectSame(await run(double, ramps, [1, 3, LENGTH]), expected);
  });

  test('wide rows of pixels, in strips', async () => {
    const pixels = Uint8Array.from(noise(2 * 40_002 * 3), (x) => 256 * x);
    const halve = (x) =>
      x
        .permute([0, 3, 1, 2])
        .interpolate({ size: [2, 20_001] })
        .permute([0, 2, 3, 1]);
    const everyOther = pixels.filter((_, i) => i % 6 < 3);
    expectSame(await run(halve, pixels, [1, 2, 40_002, 3]), everyOther);
  });

  test('rows that each take many source rows', async () => {
    const [HEIGHT, WIDTH, BLOCK] = [20 * 128, 512, 128];
    const data = noise(HEIGHT * WIDTH).map((x) => Math.floor(256 * x));
    const means = new Float32Array(20 * 4);
    data.forEach((x, i) => {
      means[Math.floor(i / WIDTH / BLOCK) * 4 + Math.floor((i % WIDTH) / BLOCK)] += x / BLOCK ** 2;
    });
    const shrink = (x) => x.interpolate({ size: [20, 4], mode: 'area' });
    expectSame(await run(shrink, data, [1, 1, HEIGHT, WIDTH]), means);
  });
});

describe('a stream without threads can stop inside', () => {
  afterEach(() => jest.restoreAllMocks());

  test.each([
    ['a long resize', [1, 1, 2 ** 20], (x) => x.interpolate({ scaleFactor: 2, mode: 'linear' })],
    ['a resize to one pixel', [1, 1, 3000, 3000], (x) => x.interpolate({ size: 1, mode: 'area' })],
    ['the passes of a large radix', [4 * 59 * 61 * 61], (x) => x.fft()],
  ])('%s', async (_, shape, fn) => {
    const [op] = runtimes;
    const stream = op.stream();
    // A clock that ends each slice as soon as it has done anything.
    let now = 0;
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => (now += 2));
    op.scope(() => void op.plan(fn, [op.ones(shape)]).run({ stream }));
    await stream.synchronize();
    const READINGS_PER_SLICE = 3;
    expect(clock.mock.calls.length / READINGS_PER_SLICE).toBeGreaterThan(14);
  });
});

describe('counting', () => {
  const VALUES = 200_000;
  const data = Int32Array.from(noise(600_000), (x) => x * VALUES);
  const counts = new BigInt64Array(VALUES);
  for (const value of data) counts[value]++;
  const present = counts.filter((count) => count > 0n);

  test('unique', async () => {
    expectSame(await run((x) => x.unique({ returnCounts: true }).counts, data), present);
  });

  test('unique rows', async () => {
    const digits = Int32Array.from({ length: 2 * data.length }, (_, i) =>
      i % 2 ? data[i >> 1] % 100 : data[i >> 1] / 100,
    );
    const countRows = (x) => x.unique({ dim: 0, returnCounts: true }).counts;
    expectSame(await run(countRows, digits, [data.length, 2]), present);
  });

  test('bincount', async () => {
    expectSame(await run((x) => x.bincount({ minlength: VALUES, capacity: VALUES }), data), counts);
  });

  test('scatterAdd', async () => {
    const tally = (x, op) => {
      const ones = op.ones(x.shape, { dtype: 'int64' });
      return op.zeros([VALUES], { dtype: 'int64' }).scatterAdd(0, x, ones);
    };
    expectSame(await run(tally, data), counts);
  });
});

test('nms keeps the better of each pair of equal boxes', async () => {
  const COUNT = 4000;
  const corners = Float32Array.from({ length: 4 * COUNT }, (_, i) => {
    const left = (i >> 2) % (COUNT / 2);
    return [left, 0, left + 1, 1][i % 4];
  });
  const suppress = (boxes, op) => op.nms(boxes, op.arange(COUNT).to('float32'), 0.5);
  expectSame(
    await run(suppress, corners, [COUNT, 4]),
    BigInt64Array.from({ length: COUNT / 2 }, (_, i) => BigInt(COUNT - 1 - i)),
  );
});
