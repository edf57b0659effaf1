// The demo's first view: files go in, and the canvas is compared with what they should give.
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { createRuntime } from 'oplane';
import { writeNpy, writeNpz, writeSafetensors } from 'oplane/io';
import { writeWav } from '../../js/examples/wav.mjs';
import { decode, readOddCases } from '../io/cases.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { problemOn, serveDemo, settled } from './demo/site.js';

jest.setTimeout(180_000);

const [DARKEST, LIGHTEST, GREY] = ['10,10,30,255', '254,244,186,255', '128,128,128,255'];
const FILL = '255,61,122,255';

const open = serveDemo();
const folder = temporaryFolder();
const op = await createRuntime();
let page;

beforeEach(async () => {
  page = await open('');
});

async function upload(name, bytes) {
  await page.setInputFiles('#file', { name, mimeType: '', buffer: Buffer.from(bytes) });
  await settled(page);
}

async function slide(name, value) {
  await page.locator(`input[name=${name}]`).fill(String(value));
  await settled(page);
}

async function pick(name) {
  await page.selectOption('#tensor-picker select', name);
  await settled(page);
}

/** Rows of 'r,g,b,a', for all columns or for one. */
const picture = (column) =>
  page.$eval(
    '#scene canvas',
    (canvas, x) => {
      const width = x === undefined ? canvas.width : 1;
      const { data } = canvas.getContext('2d').getImageData(x ?? 0, 0, width, canvas.height);
      const pixel = (i) => data.subarray(4 * i, 4 * i + 4).join();
      return Array.from({ length: canvas.height }, (_, row) =>
        Array.from({ length: width }, (_, i) => pixel(row * width + i)),
      );
    },
    column,
  );

const readout = (term) => page.locator(`#readouts dt:text-is("${term}") + dd`).textContent();
const facts = () => page.textContent('#scene-facts');
const histogram = () => page.$$eval('#histogram i', (bars) => bars.map(({ title }) => +title));

const encodePng = (rgba, width) =>
  page.evaluate(
    async ([bytes, columns]) => {
      const image = new ImageData(Uint8ClampedArray.from(bytes), columns);
      const canvas = new OffscreenCanvas(image.width, image.height);
      canvas.getContext('2d').putImageData(image, 0, 0);
      return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
    },
    [rgba, width],
  );

test('an image is masked and tone-mapped as the sliders say', async () => {
  const colours = Array.from({ length: 256 }, (_, i) => [i, (i * 7) % 256, 255 - i]);
  const rgba = colours.flatMap((colour) => [...colour, 255]);
  await upload('ramp.png', await encodePng(rgba, 32));
  await slide('shadows', 60);
  await slide('highlights', 200);
  await slide('gain', 9);

  const tones = op
    .arange(256)
    .mul(9)
    .div(255)
    .log1p()
    .div(Math.log1p(9))
    .mul(255)
    .round()
    .toArray();
  const expected = colours.map(([r, g, b]) => {
    const luma = (54 * r + 183 * g + 19 * b) >> 8;
    return luma < 60 || luma > 200 ? FILL : [tones[r], tones[g], tones[b], 255].join();
  });
  expect(await facts()).toBe('32 × 8 pixels');
  expect((await picture()).flat()).toEqual(expected);
  expect(+(await readout('Pixels selected'))).toBe(expected.filter((c) => c === FILL).length);
  expect(await page.textContent('#frame-time')).toMatch(/\d [mµ]?s$/);
});

test('a long stereo WAV becomes a spectrogram, whose start can be moved', async () => {
  // 1 kHz for 70 seconds and then 3 kHz: bins 128 and 384 of 512.
  const sampleRate = 8000;
  const samples = Float32Array.from({ length: 2 * 140 * sampleRate }, (_, i) => {
    const seconds = (i >> 1) / sampleRate;
    return 0.1 * Math.sin(2 * Math.PI * (seconds < 70 ? 1000 : 3000) * seconds);
  });
  await upload('tones.wav', writeWav({ samples, channels: 2, sampleRate }));
  expect(await facts()).toBe('140 s, 8,000 Hz, 2 channels');
  expect(await readout('Peak')).toBe('-20.0 dB');

  await slide('ceiling', -21);
  const loudBins = async () =>
    (await picture(400)).flatMap(([pixel], row) => (pixel === LIGHTEST ? [512 - row] : []));
  expect(await loudBins()).toEqual([128]);
  await slide('start', 75);
  expect(await loudBins()).toEqual([384]);
});

test('a .npy file becomes a heat map with a slice picker and a histogram', async () => {
  const volume = op.arange(3 * 5 * 6).reshape([3, 5, 6]);
  await upload('volume.npy', writeNpy(volume.to('int16')));
  expect(await facts()).toBe('int16 [3, 5, 6]');

  await page.focus('input[name=dim0]');
  await page.keyboard.press('ArrowRight');
  await slide('low', 80);
  await slide('high', 80);
  const slice = volume.select(0, 2).to('float64');
  const expected = slice.toArray().map((row) => row.map((v) => (v > 71.2 ? LIGHTEST : DARKEST)));
  expect(await picture()).toEqual(expected);
  expect(await readout('Slice')).toBe('[2, :, :]');
  expect(await readout('Mean')).toBe('74.5');
  const counts = Array(64).fill(0);
  for (const value of slice.toTypedArray()) counts[Math.min(63, Math.floor((64 * value) / 89))]++;
  expect(await histogram()).toEqual(counts);
});

test.each([
  ['.npz', writeNpz],
  ['.safetensors', writeSafetensors],
])('any tensor of a %s file can be picked, and names stay text', async (extension, write) => {
  const markup = '<img src=x onerror=alert(1)>';
  const bytes = write({
    nothing: op.zeros([0, 4]),
    scalar: op.tensor(3),
    vector: op.tensor([true, false, true]),
    [markup]: op.tensor([[-1, NaN, 1, Infinity]], { dtype: 'float16' }),
    channels: op.ones([6, 7, 3], { dtype: 'uint8' }),
  });
  await upload(`<b>${extension}`, bytes);
  expect(await page.textContent('#scene-name')).toBe(`<b>${extension}`);
  await pick(markup);
  expect(await picture()).toEqual([[DARKEST, GREY, LIGHTEST, LIGHTEST]]);
  expect(await readout('Not finite')).toBe('2');
  expect(await page.locator('main img').count()).toBe(0);

  await pick('nothing');
  expect(await problemOn(page)).toMatch(/^Cannot show nothing: its shape is \[0, 4\]/);
  await pick('vector');
  expect(await picture()).toEqual([[LIGHTEST, DARKEST, LIGHTEST]]);
  await pick('scalar');
  expect(await readout('Mean')).toBe('3');
  await pick('channels');
  expect(await readout('Slice')).toBe('[:, :, 1]');
  expect(await problemOn(page)).toBe('');
});

test('a member that is no tensor is offered too, and says why it cannot be shown', async () => {
  const { file } = readOddCases().find(({ title }) => title === 'strings, by savez');
  await upload('labelled.npz', decode(file));
  expect(await facts()).toBe('float32 [2, 3]');
  await pick('odd');
  expect(await problemOn(page)).toMatch(/^Cannot show odd: .*strings/);
});

test('a bad or huge file gets a message, and what was on show still works', async () => {
  const silence = writeWav({ samples: new Float32Array(100), channels: 1, sampleRate: 8000 });
  for (const [name, bytes, message] of [
    ['empty.png', [], /^Cannot open empty.png: it is empty$/],
    ['notes.txt', 'just text', /expected an image .* or \.safetensors file$/],
    ['cut.npy', writeNpy(op.ones([9, 9])).subarray(0, 200), /BAD_FILE/],
    ['cut.wav', silence.subarray(0, 100), /cut short/],
  ]) {
    await upload(name, bytes);
    expect(await problemOn(page)).toMatch(message);
  }
  const huge = join(folder, 'huge.npy');
  writeFileSync(huge, '');
  truncateSync(huge, 2 ** 30);
  await page.setInputFiles('#file', huge);
  await settled(page);
  expect(await problemOn(page)).toMatch(/it has 1 GiB, .* up to 512 MiB$/);

  await slide('highlights', 0);
  expect(await readout('Share of the image')).toBe('100%');
});

test('a file dropped on another view is opened, and so is each sample', async () => {
  page = await open('#race');
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'misnamed.dat'));
      return transfer;
    },
    [...writeNpy(op.ones([2, 3], { dtype: 'complex64' }))],
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await page.getByText('complex64 [2, 3], as magnitudes').waitFor();

  for (const sample of ['Audio', 'Array', 'Image']) {
    await page.getByRole('button', { name: sample }).press('Enter');
    await settled(page);
    expect(page.url()).toMatch(new RegExp(`#explore\\?sample=${sample}$`, 'i'));
    expect(new Set((await picture(100)).flat()).size).toBeGreaterThan(20);
  }
});

test('memory stays flat over 1,000 slider moves', async () => {
  const noise = op.randint(256, [64 * 64 * 4], { seed: 1, dtype: 'uint8' });
  await upload('noise.png', await encodePng(noise.toArray(), 64));
  const session = await page.context().newCDPSession(page);

  /** Waits for each move's frame, since the page merges moves that come faster than it draws. */
  async function memoryAfter(moves) {
    await page.$eval(
      '#scene',
      async (scene, count) => {
        const slider = scene.querySelector('[name=shadows]');
        let drawn;
        const observer = new MutationObserver(() => scene.ariaBusy === 'false' && drawn());
        observer.observe(scene, { attributeFilter: ['aria-busy'] });
        for (let move = 0; move < count; move++) {
          slider.value = move % 250;
          slider.dispatchEvent(new Event('input', { bubbles: true }));
          await new Promise((resolve) => (drawn = resolve));
        }
        observer.disconnect();
      },
      moves,
    );
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize } = await session.send('Runtime.getHeapUsage');
    const elements = await page.locator('*').count();
    return { usedSize, exact: [await readout('In use'), await readout('Heap'), elements] };
  }

  const before = await memoryAfter(10);
  const after = await memoryAfter(1000);
  expect(after.exact).toEqual(before.exact);
  // Keeping each frame's histogram alone would take more.
  expect(after.usedSize - before.usedSize).toBeLessThan(256_000);
});
