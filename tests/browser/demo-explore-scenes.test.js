// Images and sound in the demo's first view: the canvas is compared with what they should give.
import { jest } from '@jest/globals';
import { writeWav } from '../../js/examples/wav.mjs';
import { COLOURS, countRuns, explorer, PHONE } from './demo/explore.js';
import { problemOn, serveDemo } from './demo/site.js';

jest.setTimeout(180_000);

const open = serveDemo();
let view;

beforeEach(async () => {
  view = explorer(await open(''));
});

const grid = (height, width, valueAt) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => valueAt(y, x)));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const grey = (level) => [level, level, level, 255];
const asPicture = (rows) => rows.map((row) => row.map(String));

const uploadImage = async (rows) =>
  view.upload('picture.png', await view.encodeImage(rows.flat(2), rows[0].length));

const uploadSound = (length, sampleRate, sampleAt) => {
  const samples = Float32Array.from({ length }, (_, i) => sampleAt(i));
  return view.upload('sound.wav', writeWav({ samples, channels: 1, sampleRate }));
};

describe('the tone map', () => {
  test('masks and tones an image as the sliders say', async () => {
    const colours = grid(8, 32, (y, x) => 32 * y + x).map((row) =>
      row.map((i) => [i, (i * 7) % 256, 255 - i, 255]),
    );
    await uploadImage(colours);
    await view.slide('shadows', 60);
    await view.slide('highlights', 200);
    await view.slide('gain', 9);

    const tone = (level) => Math.round((255 * Math.log1p((9 * level) / 255)) / Math.log1p(9));
    const expected = colours.flat().map(([r, g, b]) => {
      const luma = (54 * r + 183 * g + 19 * b) >> 8;
      return luma < 60 || luma > 200 ? COLOURS.fill : [...[r, g, b].map(tone), 255].join();
    });
    expect(await view.facts()).toBe('32 × 8 pixels');
    expect((await view.picture()).flat()).toEqual(expected);
    const masked = expected.filter((colour) => colour === COLOURS.fill);
    expect(+(await view.readout('Pixels selected'))).toBe(masked.length);
    expect(await view.page.textContent('#frame-time')).toMatch(/\d [mµ]?s$/);
  });

  test('moves the brightness histogram with the gain', async () => {
    await uploadImage(grid(4, 4, () => grey(51)));
    for (const gain of [1, 30]) {
      await view.slide('gain', gain);
      const level = Math.round((255 * Math.log1p(gain / 5)) / Math.log1p(gain));
      expect((await view.histogram()).indexOf(16)).toBe(level >> 2);
    }
  });

  test('leaves clear pixels clear, and counts them nowhere', async () => {
    const clear = [0, 0, 0, 0];
    await uploadImage(grid(4, 4, (y) => [grey(255), grey(100), clear, clear][y]));
    expect(await view.readout('Pixels selected')).toBe('4');
    expect(await view.readout('Share of the image')).toBe('50%');
    expect(sum(await view.histogram())).toBe(8);
    expect((await view.picture({ y: 3 }))[0]).toEqual(Array(4).fill('0,0,0,0'));

    await view.press('Filters');
    expect(sum(await view.histogram())).toBe(8);
    await uploadImage(grid(4, 4, () => clear));
    expect(await view.verdict()).toBe('Every pixel is transparent');
  });
});

test('each filter is the convolution that it names, up to the borders', async () => {
  const levels = grid(9, 12, (y, x) => 100 + ((7 * x * x + 13 * y) % 23));
  await uploadImage(levels.map((row) => row.map(grey)));
  await view.press('Filters');
  await view.slide('size', 5);
  await view.slide('strength', 50);

  // The standard deviation is a quarter of the size.
  const taps = grid(5, 5, (y, x) => [y - 2, x - 2]).flat();
  const bell = taps.map(([y, x]) => Math.exp(-(x * x + y * y) / (2 * 1.25 ** 2)));
  const near = (y, x) => levels[Math.max(0, Math.min(8, y))][Math.max(0, Math.min(11, x))];
  const around = (y, x, factor = () => 1) =>
    sum(taps.map(([v, u], i) => bell[i] * factor(v, u) * near(y + v, x + u))) / sum(bell);
  const filters = {
    Edges: (y, x) => Math.max(0, Math.min(255, 30 * (levels[y][x] - around(y, x)))),
    Emboss: (y, x) => 128 + 6 * around(y, x, (v, u) => (v + u) / 1.25),
    Sharpen: (y, x) => 4 * levels[y][x] - 3 * around(y, x),
    Blur: (y, x) => (levels[y][x] + around(y, x)) / 2,
  };
  for (const [label, expected] of Object.entries(filters)) {
    await view.choose('filter', label);
    const errors = (await view.picture()).flatMap((row, y) =>
      row.map((pixel, x) => Math.abs(parseInt(pixel) - expected(y, x))),
    );
    expect(errors).toHaveLength(9 * 12);
    expect(Math.max(...errors)).toBeLessThan(0.51);
  }
});

test('compression gives an image back at its own rank, and its best part below that', async () => {
  // In each channel, a constant and a chequerboard that is orthogonal to it.
  const sign = (y, x) => ((x + y) % 2 ? 1 : -1);
  const image = grid(8, 12, (y, x) => [120 + 30 * sign(y, x), 90 - 30 * sign(y, x), 60, 255]);
  await uploadImage(image);
  await view.press('Compression');
  expect(await view.page.getAttribute('[name=rank]', 'max')).toBe('8');

  await view.slide('rank', 1);
  expect(await view.picture()).toEqual(asPicture(grid(8, 12, () => [120, 90, 60, 255])));
  expect(await view.readout('RMS error')).toBe('24.5 of 255 levels');
  expect(await view.readout('Numbers kept')).toBe("21.9% of the image's");
  await view.slide('rank', 2);
  expect(await view.picture()).toEqual(asPicture(image));
  expect(await view.readout('RMS error')).toBe('0.0 of 255 levels');
});

test('clear pixels do not darken their neighbours in a filter or in compression', async () => {
  const isInside = (y, x) => Math.hypot(y - 6, x - 9) < 5;
  const disc = grid(13, 21, (y, x) => (isInside(y, x) ? [200, 150, 90, 255] : [0, 0, 0, 0]));
  await uploadImage(disc);
  await view.press('Filters');
  await view.choose('filter', 'Blur');
  await view.slide('size', 15);
  expect(await view.picture()).toEqual(asPicture(disc));
  await view.press('Compression');
  await view.slide('rank', 1);
  expect(await view.picture()).toEqual(asPicture(disc));
});

test('every scene takes an image of one pixel', async () => {
  await uploadImage([[grey(100)]]);
  for (const scene of ['Filters', 'Compression', 'Tone map']) {
    await view.press(scene);
    expect([await problemOn(view.page), await view.facts()]).toEqual(['', '1 × 1 pixels']);
  }
});

describe('a spectrogram', () => {
  test('of a long stereo WAV shows its tones, from a start that can be moved', async () => {
    // 1 kHz for 70 seconds and then 3 kHz, of the 4 kHz that it can hold.
    const sampleRate = 8000;
    // Each use of a global is slow in Jest's sandbox.
    const { sin, PI } = Math;
    const samples = Float32Array.from({ length: 2 * 140 * sampleRate }, (_, i) => {
      const seconds = (i >> 1) / sampleRate;
      return 0.1 * sin(2 * PI * (seconds < 70 ? 1000 : 3000) * seconds);
    });
    await view.upload('tones.wav', writeWav({ samples, channels: 2, sampleRate }));
    expect(await view.facts()).toBe('140 s, 8,000 Hz, 2 channels');
    expect(await view.readout('Peak')).toBe('-20.0 dB');

    await view.slide('ceiling', -21);
    async function loudKilohertz() {
      const column = (await view.picture({ x: 400 })).flat();
      return 4 * (1 - column.indexOf(COLOURS.lightest) / column.length);
    }
    expect(await loudKilohertz()).toBeCloseTo(1, 1);
    await view.slide('start', 75);
    expect(await loudKilohertz()).toBeCloseTo(3, 1);
    expect((await view.axis('.across')).slice(0, 3)).toEqual(['Time (s)', '75', '80']);
    expect(await view.axis('.side')).toEqual(expect.arrayContaining(['Frequency (kHz)', '0', '4']));
    expect(await view.axis('#scale')).toEqual(['Level (dB)', '-80', '-60', '-40']);
  });

  test('of 10 ms has round ticks and the true level, and one of silence has words', async () => {
    await uploadSound(480, 48000, (i) => 0.5 * Math.sin((2 * Math.PI * i) / 8));
    expect(await view.facts()).toBe('10 ms, 48,000 Hz, 1 channel');
    const milliseconds = Array.from({ length: 11 }, (_, i) => String(i));
    expect(await view.axis('.across')).toEqual(['Time (ms)', ...milliseconds]);
    expect([await view.readout('Peak'), await view.verdict()]).toEqual(['-6.0 dB', '']);

    for (const length of [8000, 1]) {
      await uploadSound(length, 8000, () => 0);
      expect([await view.readout('Peak'), await view.verdict()]).toEqual(['None', 'Silence']);
      expect(await view.page.innerText('#scene')).not.toMatch(/Infinity|NaN/);
    }
  });

  test('keeps every click at the sharpest window, on any screen', async () => {
    await uploadSound(480_000, 16000, (i) => (i % 12_011 === 6000 ? 0.9 : 0));
    await view.slide('sharpness', 60);
    await view.slide('floor', -45);
    for (const size of [{ width: 1280, height: 720 }, PHONE]) {
      await view.resize(size);
      const [row] = await view.picture({ y: 50 });
      expect(countRuns(row, (pixel) => pixel !== COLOURS.darkest)).toBe(40);
      expect(await view.showsEveryPixel()).toBe(true);
    }
  });
});
