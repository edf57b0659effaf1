// Arrays in the demo's first view, and files that it cannot show.
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { createRuntime } from 'oplane';
import { writeNpy, writeNpz, writeSafetensors } from 'oplane/io';
import { writeWav } from '../../js/examples/wav.mjs';
import { decode, readOddCases } from '../io/cases.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { COLOURS, countRuns, explorer, PHONE } from './demo/explore.js';
import { problemOn, serveDemo } from './demo/site.js';

jest.setTimeout(180_000);

const { darkest, lightest, nan } = COLOURS;

const open = serveDemo();
const folder = temporaryFolder();
const op = await createRuntime();
let view;

beforeEach(async () => {
  view = explorer(await open(''));
});

const uploadArray = (tensor) => view.upload('array.npy', writeNpy(tensor));

/** Uploads a file that goes on in zeros, which take no room on the disk. */
function uploadSparse(name, start, zeros) {
  const path = join(folder, name);
  writeFileSync(path, start);
  truncateSync(path, start.length + zeros);
  return view.uploadPath(path);
}

/** Each member is [dtype, shape, bytes]. */
function uploadSafetensors(name, members, firstBytes = []) {
  let end = 0;
  const fields = Object.entries(members).map(([key, [dtype, shape, bytes]]) => [
    key,
    { dtype, shape, data_offsets: [end, (end += bytes)] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(fields)));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  const start = Buffer.concat([length, header, Buffer.from(firstBytes)]);
  return uploadSparse(name, start, end - firstBytes.length);
}

describe('a heat map', () => {
  test('has a slice picker, a histogram, axes and a key', async () => {
    const volume = op.arange(3 * 5 * 6).reshape([3, 5, 6]);
    await uploadArray(volume.to('int16'));
    expect(await view.facts()).toBe('int16 [3, 5, 6]');
    expect(await view.axis('.side')).toEqual(['Row (dimension 1)', ...'01234']);
    expect(await view.axis('.across')).toEqual(['Column (dimension 2)', ...'024']);
    expect(await view.axis('#scale')).toEqual(['Value', '0', '20', '40', '60', '80']);

    await view.page.press('input[name=dim0]', 'ArrowRight');
    await view.slide('low', 80);
    await view.slide('high', 80);
    const slice = volume.select(0, 2).to('float64');
    const expected = slice.toArray().map((row) => row.map((v) => (v > 71.2 ? lightest : darkest)));
    expect(await view.picture()).toEqual(expected);
    expect(await view.readout('Slice')).toBe('[2, :, :]');
    expect(await view.readout('Mean')).toBe('74.5');
    const counts = Array(64).fill(0);
    for (const value of slice.toTypedArray()) counts[Math.min(63, Math.floor((64 * value) / 89))]++;
    expect(await view.histogram()).toEqual(counts);

    await view.slide('high', 20);
    expect([await view.readout('Colours'), await view.picture()]).toEqual(['71.2', expected]);
  });

  test('has enough digits and round ticks for any range', async () => {
    for (const [from, to, colours, ticks] of [
      [273.1, 273.6, '273.1 to 273.6', '273.1 273.2 273.3 273.4 273.5 273.6'],
      [
        1e9 + 0.25,
        1e9 + 1.5,
        '1000000000.25 to 1000000001.5',
        '1000000000.5 1000000001 1000000001.5',
      ],
      [-1e-30, 3e-30, '-1e-30 to 3e-30', '-1e-30 0 1e-30 2e-30 3e-30'],
      [0, 4e12, '0 to 4e+12', '0 1e+12 2e+12 3e+12 4e+12'],
    ]) {
      await uploadArray(op.linspace(from, to, 100, { dtype: 'float64' }).reshape([10, 10]));
      expect(await view.readout('Colours')).toBe(colours);
      expect((await view.axis('#scale')).slice(1).join(' ')).toBe(ticks);
      expect((await view.axis('#distribution')).slice(1).join(' ')).toBe(ticks);
    }
  });

  test('says so in words when there is nothing to see', async () => {
    const tensors = {
      'Every value is NaN': op.full([4, 4], NaN),
      'No value is finite': op.tensor([Infinity, NaN, -Infinity]),
      'Every value is 273.15': op.full([4, 4], 273.15),
      'Every value is 123456789': op.tensor([123456789n]),
      'Every value is about 4.611686e+18': op.tensor([2n ** 62n, 2n ** 62n + 1n]),
      'Every finite value is 0': op.tensor([0, NaN]),
    };
    await view.upload('plain.npz', writeNpz(tensors));
    for (const words of Object.keys(tensors)) {
      await view.pick(words);
      expect(await view.verdict()).toBe(words);
      expect(await view.page.innerText('#readouts')).not.toMatch(/ to |Infinity|Mean\s+NaN/);
    }
  });

  test('keeps every NaN and infinity as it shrinks, on any screen', async () => {
    for (const [side, size] of [
      [768, { width: 1280, height: 720 }],
      [2501, PHONE],
    ]) {
      const values = op.rand([side, side], { seed: 1, dtype: 'float16' }).mul(0.5);
      values.index('1, 1').fill_(1);
      for (let i = 0; i < 20; i++) values.select(1, side - 1 - 37 * i).fill_(NaN);
      values.index('1, 2').fill_(Infinity);
      await view.resize(size);
      await uploadArray(values);
      const [row] = await view.picture({ y: 0 });
      expect(countRuns(row, (pixel) => pixel === nan)).toBe(20);
      expect(row.slice(0, 2)).toContain(lightest);
      expect(await view.showsEveryPixel()).toBe(true);
      expect(await view.readout('NaN')).toBe((20 * side).toLocaleString('en'));
      expect(await view.page.innerText('#mark')).toBe('NaN');
    }
  });

  test('leaves outliers out of its colours unless asked, but not the few values of a sparse array', async () => {
    const coloursInRow = async () => new Set((await view.picture({ y: 3 }))[0]).size;
    for (const side of [8, 300]) {
      const noise = op.randn([side, side], { seed: 1 });
      noise.index('5, 5').fill_(1e9);
      await uploadArray(noise);
      expect(await view.readout('Colours')).toMatch(/^-[1-5]\.\d+ to [1-5]\.\d+$/);
      expect(await view.readout('With outliers')).toMatch(/ to 1e\+9$/);
      expect(await coloursInRow()).toBeGreaterThan(5);
    }
    await view.choose('span', 'All values');
    expect(await coloursInRow()).toBe(1);

    await uploadArray(op.eye(200));
    expect(await view.readout('Colours')).toBe('0 to 1');
    await uploadArray(op.tensor([0, 5, 6, 10]));
    expect(await view.readout('Colours')).toBe('0 to 10');
  });

  test('keeps the outliers that its colours span as it shrinks', async () => {
    const shades = async () => (await view.picture({ y: 0 }))[0];
    const noise = op.randn([1, 5000], { seed: 1 });
    noise.index('0, 1').fill_(-1e9);
    noise.index('0, -1').fill_(1e9);
    await uploadArray(noise);
    await view.choose('span', 'All values');
    const row = await shades();
    expect([row.length < 2500, row[0], row.at(-1)]).toEqual([true, darkest, lightest]);

    await uploadArray(op.arange(5000).eq(1));
    expect((await shades()).slice(0, 2)).toEqual([lightest, darkest]);
  });

  test('draws the dimensions that have something to show', async () => {
    const slices = {
      '1000,3,1': '[:, :, 0]',
      '1,3,1,1000': '[0, :, 0, :]',
      '6,7,3': '[:, :, 1]',
      '3,3,1,1': '[:, :, 0, 0]',
    };
    const tensors = Object.keys(slices).map((key) => [key, op.ones(key.split(',').map(Number))]);
    await view.upload('shapes.npz', writeNpz(Object.fromEntries(tensors)));
    const rows = await view.picture();
    expect([rows.length > 100, rows[0].length]).toEqual([true, 3]);
    for (const [name, slice] of Object.entries(slices)) {
      await view.pick(name);
      expect(await view.readout('Slice')).toBe(slice);
    }
  });

  test('of uint8 12000 × 12000 is drawn in steps', async () => {
    const text = "{'descr': '|u1', 'fortran_order': False, 'shape': (12000, 12000), }";
    const start = Buffer.from(`\x93NUMPY\x01\0\x76\0${text.padEnd(0x75)}\n\xff`, 'latin1');
    await uploadSparse('scan.npy', start, 12000 ** 2 - 1);
    expect(await view.facts()).toBe('uint8 [12000, 12000]');
    expect(await view.readout('Drawn in steps of')).toMatch(/^\[(\d\d), \1\]$/);
    expect((await view.picture({ y: 0 }))[0].slice(0, 2)).toEqual([lightest, darkest]);
  });
});

test.each([
  ['.npz', writeNpz],
  ['.safetensors', writeSafetensors],
])('any tensor of a %s file can be picked, and names stay text', async (extension, write) => {
  const markup = '<img src=x onerror=alert(1)>';
  const bytes = write({
    [`${markup}nothing`]: op.zeros([0, 4]),
    scalar: op.tensor(3),
    vector: op.tensor([true, false, true]),
    [markup]: op.tensor([[-1, NaN, 1, Infinity]], { dtype: 'float16' }),
  });
  await view.upload(`<b>${extension}`, bytes);
  expect([await view.name(), await view.part()]).toEqual([`<b>${extension}`, markup]);
  expect(await view.picture()).toEqual([[darkest, nan, lightest, lightest]]);
  expect([await view.readout('NaN'), await view.readout('Infinite')]).toEqual(['1', '1']);
  expect(await view.page.textContent('#left-out li')).toMatch(/nothing" has the shape \[0, 4\]/);
  expect(await view.page.locator('main img').count()).toBe(0);

  await view.pick('vector');
  expect(await view.picture()).toEqual([[lightest, darkest, lightest]]);
  await view.pick('scalar');
  expect(await view.readout('Mean')).toBe('3');
});

test('members that cannot be read cost only a note', async () => {
  const note = () => view.page.locator('#left-out').locator('summary, li').allTextContents();
  const { file } = readOddCases().find(({ title }) => title === 'strings, by savez');
  await view.upload('labelled.npz', decode(file));
  expect(await view.facts()).toBe('float32 [2, 3]');
  expect((await note()).join()).toMatch(/^1 of its \d members cannot be shown,"odd.*strings/);

  await uploadSafetensors('mixed.safetensors', { w: ['F8_E4M3', [2, 2], 4], b: ['F32', [2], 8] });
  expect([await view.facts(), await problemOn(view.page)]).toEqual(['float32 [2]', '']);
  expect((await note())[1]).toMatch(/"w" is "F8_E4M3"; save it as BF16/);
  expect(await view.page.locator('#tensor-picker option:disabled').allTextContents()).toEqual([
    'w',
  ]);

  await view.press('Array');
  expect(await view.page.isVisible('#left-out')).toBe(false);
});

test('safetensors of any size open by ranges, and a tensor that does not fit says so', async () => {
  const members = {
    embedding: ['F16', [151936, 896], 2 * 151936 * 896],
    vast: ['U8', [80000, 80000], 80000 ** 2],
    last: ['F32', [2, 3], 24],
  };
  await uploadSafetensors('model.safetensors', members, [0, 0x3c]);
  expect(await view.facts()).toBe('float16 [151936, 896]');
  expect((await view.picture({ x: 0 })).slice(0, 2)).toEqual([[lightest], [darkest]]);

  await view.pick('vast');
  expect(await problemOn(view.page)).toMatch(
    /^Cannot open "vast" of model.safetensors: it needs more memory .* Choose something smaller/,
  );
  expect(await view.page.locator('#scene[inert]').count()).toBe(1);
  await view.pick('last');
  expect([await view.facts(), await problemOn(view.page)]).toEqual(['float32 [2, 3]', '']);
});

test('a bad file is named with its cause and a remedy, and what was on show still works', async () => {
  const noise = op.randint(256, [32 * 32 * 4], { seed: 1, dtype: 'uint8' }).toArray();
  const cut = (bytes) => bytes.slice(0, bytes.length * 0.7);
  const wav = (length) =>
    writeWav({ samples: new Float32Array(length), channels: 1, sampleRate: 8000 });
  const tensors = { x: op.ones([9, 9]) };
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n';

  for (const [name, bytes, message] of [
    ['empty.png', [], /it is empty\. Download/],
    ['notes.txt', 'just text', /not know its format\. Choose an image/],
    ['cut.png', cut(await view.encodeImage(noise, 32)), /a PNG image that is cut short.* Download/],
    ['cut.jpg', cut(await view.encodeImage(noise, 32, 'image/jpeg')), /JPEG image that is cut/],
    ['model.safetensors', pointer, /Git LFS pointer.* "git lfs pull"/],
    ['weights.npz', '<!DOCTYPE html><title>Sign in</title>', /a web page.* Download the file/],
    ['song.mp3', 'ID3\x04', /not WAV\. Convert/],
    ['model.pt', writeNpz({ 'model/data.pkl': tensors.x }), /PyTorch checkpoint.* Save it as/],
    ['none.npz', writeNpz({ x: op.zeros([0]) }), /no numbers.* Choose another/],
    ['cut.npy', cut(writeNpy(tensors.x)), /truncated.* Download/],
    ['cut.npz', cut(writeNpz(tensors)), /truncated.* Download/],
    ['cut.safetensors', cut(writeSafetensors(tensors)), /truncated.* Download/],
    ['cut.wav', cut(wav(100)), /cut short.* Download/],
    ['blank.wav', wav(0), /no samples\. Choose/],
  ]) {
    await view.upload(name, bytes);
    const problem = await problemOn(view.page);
    expect(problem.split(': ')[0]).toBe(`Cannot open ${name}`);
    expect(problem).toMatch(message);
    expect(problem).not.toMatch(/[A-Z]_[A-Z]|(read|list|open)[A-Z]/);
  }
  await uploadSparse('huge.npy', writeNpy(tensors.x), 2 ** 31);
  expect(await problemOn(view.page)).toMatch(/it has 2 GiB, .* up to 1 GiB\. Save a part/);

  await view.slide('highlights', 0);
  expect(await view.readout('Share of the image')).toBe('100%');
});
