// Moving about in the demo's first view: addresses, waiting, what is kept, and small screens.
import { jest } from '@jest/globals';
import { createRuntime } from 'oplane';
import { writeNpy, writeSafetensors } from 'oplane/io';
import { explorer, PHONE } from './demo/explore.js';
import { problemOn, serveDemo, settled, stopPainting } from './demo/site.js';

jest.setTimeout(180_000);

const open = serveDemo();
const op = await createRuntime();
let page;
let view;

async function visit(fragment) {
  page = await open(fragment);
  view = explorer(page);
}

const address = () => new URL(page.url()).hash;

async function waitForName(name) {
  await page.locator('#scene-name', { hasText: name }).waitFor();
  await settled(page);
}

/** Keeps new workers from starting, until the function that it returns is called. */
async function holdWorkers() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/worker.*\.js$/, (route) => released.then(() => route.continue()));
  return release;
}

const uploadLayers = (prefix = '') =>
  view.upload(
    'layers.safetensors',
    writeSafetensors({
      [`${prefix}a`]: op.rand([40, 6, 7], { seed: 1 }),
      [`${prefix}b`]: op.rand([5, 8, 9], { seed: 2 }),
      [`${prefix}c`]: op.rand([6, 6], { seed: 3 }),
    }),
  );

describe('an address', () => {
  test.each([
    ['filters', 'Filters', 'conv2d'],
    ['compression', 'Compression', 'matmul'],
  ])('leads to the %s scene, which stays for the visitor’s image', async (scene, label, step) => {
    await visit(`#explore?scene=${scene}`);
    expect(address()).toBe(`#explore?sample=image&scene=${scene}`);
    expect(await view.button(label).getAttribute('aria-pressed')).toBe('true');
    expect(await page.textContent('#scene-steps')).toContain(step);
    expect(new Set((await view.picture({ x: 400 })).flat()).size).toBeGreaterThan(20);

    await view.upload('mine.png', await view.encodeImage(Array(64).fill(255), 4));
    expect([address(), await view.facts()]).toEqual([`#explore?scene=${scene}`, '4 × 4 pixels']);
    await view.press('Tone map');
    await page.goBack();
    await page.locator('#scene-steps', { hasText: step }).waitFor();
    expect(await view.name()).toBe('mine.png');
  });

  test('that asks for something unknown is quoted', async () => {
    await visit('#explore?sample=audio&scene=sepia');
    expect(await problemOn(page)).toMatch(/the scene "sepia", .* tone, filters, compression/);
    expect(await view.part()).toBe('Spectrogram');
  });
});

test('a file dropped on another view is opened, and so is each sample', async () => {
  await visit('#race');
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'misnamed.dat'));
      return transfer;
    },
    [...writeNpy(op.ones([2, 3], { dtype: 'complex64' }))],
  );
  async function drop() {
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await waitForName('misnamed.dat');
    expect(await view.facts()).toBe('complex64 [2, 3], as magnitudes');
  }
  await drop();

  for (const sample of ['Audio', 'Array', 'Image']) {
    await view.button(sample).press('Enter');
    await settled(page);
    expect(address()).toBe(`#explore?sample=${sample.toLowerCase()}`);
    expect(new Set((await view.picture({ x: 100 })).flat()).size).toBeGreaterThan(20);
  }
  await page.click('#race-link');
  await page.waitForSelector('#race-view');
  await drop();
});

test('the file and the settings outlast other tensors, samples, Back and Forward', async () => {
  await visit('');
  await view.slide('gain', 12);
  await uploadLayers();
  await view.slide('dim0', 33);
  await view.slide('low', 20);
  await view.pick('b');
  expect([await view.setting('low'), await view.readout('Slice')]).toEqual(['20', '[4, :, :]']);
  const state = async () => [await view.part(), await view.setting('low'), await view.picture()];
  const left = await state();

  await view.press('Image');
  expect(await view.setting('gain')).toBe('12');
  await view.press('Your file');
  expect(await state()).toEqual(left);
  await page.goBack();
  await waitForName('Lake at dusk');
  await page.goForward();
  await waitForName('layers.safetensors');
  expect(await state()).toEqual(left);
  await view.pick('a');
  expect(await view.readout('Slice')).toBe('[33, :, :]');
});

describe('while a tensor opens', () => {
  const opacity = () => page.$eval('#scene .screen', (screen) => getComputedStyle(screen).opacity);
  let release;

  beforeEach(async () => {
    await visit('');
    await uploadLayers();
    release = await holdWorkers();
    await page.press('#tensor-picker select', 'ArrowDown');
  });
  afterEach(() => release());

  test('waiting is visible, old results are not, and only the latest request shows', async () => {
    await page.keyboard.press('ArrowDown');
    await page.getByText('Opening "c" of layers.safetensors…').waitFor();
    await page.$eval('#scene .screen', (screen) => screen.getAnimations().map((a) => a.finish()));
    expect(await opacity()).toBe('0');

    const shown = await page.evaluateHandle(() => {
      const facts = [];
      const record = (changes) => facts.push(...changes.map((c) => c.addedNodes[0].textContent));
      new MutationObserver(record).observe(document.querySelector('#scene-facts'), {
        childList: true,
      });
      return facts;
    });
    release();
    await settled(page);
    expect(await shown.jsonValue()).toEqual(['float32 [6, 6]']);
    expect([await view.part(), await problemOn(page), await opacity()]).toEqual(['c', '', '1']);
  });

  test('Cancel brings back the last one, and the focus', async () => {
    await view.button('Cancel').press('Enter');
    expect(await page.inputValue('#tensor-picker select:focus')).toBe('a');
    await view.slide('dim0', 7);
    expect(await view.readout('Slice')).toBe('[7, :, :]');
  });

  test('leaving the view ends the work, and coming back resumes it', async () => {
    const ended = await page.evaluateHandle(() => {
      const workers = [];
      const { terminate } = Worker.prototype;
      Worker.prototype.terminate = function () {
        workers.push(this);
        terminate.call(this);
      };
      return workers;
    });
    await page.click('#race-link');
    await page.waitForSelector('#race-view');
    expect(await ended.evaluate((workers) => workers.length)).toBe(1);
    release();
    await page.goBack();
    await page.locator('#scene-part', { hasText: 'b' }).waitFor();
    expect(await view.facts()).toBe('float32 [5, 8, 9]');
  });
});

describe.each([
  ['upright', PHONE],
  ['on its side', { width: PHONE.height, height: PHONE.width }],
])('on a phone held %s', (_, size) => {
  /** Whether all of an element is on the screen, with nothing over its middle. */
  const isInView = (selector) =>
    page.$eval(selector, (element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      const fits = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
      return fits && element.contains(uppermost);
    });

  test('everything is in view and within reach', async () => {
    await visit('');
    await view.resize(size);
    const prefix = 'model.vision_tower.vision_model.encoder.layers.11.self_attn.q_proj.';
    await uploadLayers(prefix);
    expect(await view.part()).toBe(`${prefix}a`);

    for (const name of ['high', 'low', 'dim0']) {
      await page.$eval(`[name=${name}]`, (slider) => slider.scrollIntoView());
      await view.slide(name, 9);
      expect([await isInView(`[name=${name}]`), await isInView('canvas')]).toEqual([true, true]);
    }

    const faults = await page.$eval('#explore-view', (root) => {
      const shown = (selector) => [...root.querySelectorAll(selector)].filter((e) => e.offsetWidth);
      const isClipped = (e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1;
      const isSmall = (e) => Math.min(e.offsetWidth, e.offsetHeight) < 44;
      return [
        ...shown('select, #scene-part, #scene-steps, .segmented, #readouts').filter(isClipped),
        ...shown('button, .button, select, [type=range], summary').filter(isSmall),
      ].map(({ outerHTML }) => outerHTML);
    });
    expect(faults).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(
      true,
    );

    await view.upload(`${prefix}txt`, 'just text');
    expect(await isInView('#explore-view .problem')).toBe(true);
  });
});

test('memory stays flat over 1,000 slider moves', async () => {
  await visit('');
  const noise = op.randint(256, [64 * 64 * 4], { seed: 1, dtype: 'uint8' });
  await view.upload('noise.png', await view.encodeImage(noise.toArray(), 64));
  await stopPainting(page);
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
    return {
      usedSize,
      exact: [await view.readout('In use'), await view.readout('Heap'), elements],
    };
  }

  const before = await memoryAfter(10);
  const after = await memoryAfter(1000);
  expect(after.exact).toEqual(before.exact);
  // Keeping each frame's histogram alone would take more.
  expect(after.usedSize - before.usedSize).toBeLessThan(256_000);
});
