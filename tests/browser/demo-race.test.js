// The demo's third view. The page itself checks each contender's result against the plain loop's.
import { availableParallelism } from 'node:os';
import { jest } from '@jest/globals';
import { visit } from './demo/form.js';
import { problemOn, serveDemo } from './demo/site.js';

jest.setTimeout(180_000);

const SINGLE_THREADED = ['AI Core, relaxed128', 'AI Core', 'AI CPU', 'Plain JS'];
const contenders = (page) => page.locator('th[scope=row]').allTextContents();
const press = (page, name) => page.getByRole('button', { name }).press('Enter');

/** Runs in a worker. Relaxed SIMD's opcodes are 0xfd and then 0x100 to 0x113, as LEB128. */
function refuseRelaxedSimd() {
  const { validate } = WebAssembly;
  const isRelaxed = (byte, i, bytes) => byte === 0xfd && bytes[i + 1] >= 0x80 && bytes[i + 2] === 2;
  WebAssembly.validate = (bytes) => !bytes.some(isRelaxed) && validate(bytes);
}

describe('with COOP and COEP', () => {
  const open = serveDemo({ isolated: true });

  test('threads and relaxed128 race too, and every size is measured', async () => {
    const page = await open('#race?workload=maskedSelect');
    await press(page, 'Start');
    await page.getByText(/^(Finished|Stopped)/).waitFor();
    expect(await problemOn(page)).toBe('');

    const threads = availableParallelism() > 1 ? ['AI Core, threads'] : [];
    expect(await contenders(page)).toEqual(
      expect.arrayContaining([...threads, ...SINGLE_THREADED]),
    );
    for (const time of await page.locator('td').allTextContents()) {
      expect(time).toMatch(/^[\d.]+ [mµ]?s$/);
    }
    expect(await page.$eval('progress', ({ position }) => position)).toBe(1);
    expect(await page.textContent('#standings-title')).toMatch(/at 4M elements$/);
  });
});

describe('without COOP and COEP', () => {
  const open = serveDemo();

  test('it says why threads are left out, and each workload starts and cancels', async () => {
    const page = await open('#race');
    expect(await page.textContent('#threads-note')).toMatch(/left out.*COOP and COEP/);
    expect(await contenders(page)).toEqual(SINGLE_THREADED);

    const workloads = await page.locator('#workload option').allTextContents();
    expect(workloads).toEqual(
      expect.arrayContaining(['A cheap chain', 'A convolution', 'A solve']),
    );
    for (const workload of workloads) {
      await page.selectOption('#workload', { label: workload });
      await press(page, 'Start');
      await page.getByText(/Speed beside plain JS, at|^Stopped/).waitFor();
      expect(await problemOn(page)).toBe('');
      await press(page, 'Cancel');
      expect(await page.textContent('#race-status')).toBe('Cancelled.');
      expect(await page.$eval('progress', ({ position }) => position)).toBeLessThan(1);
    }
  });

  test('a double click starts a race, leaving stops it, and its figures are kept', async () => {
    const page = await open('#race?workload=solve');
    await page.dblclick('#start');
    expect(await page.textContent('#start')).toBe('Cancel');
    await page.getByText('Speed beside plain JS, at').waitFor();

    await visit(page, '#phases');
    await page.goBack();
    await page.getByText('Stopped when you left').waitFor();
    const figures = await page.textContent('table');
    await visit(page, '#race?workload=sum');
    expect(await page.textContent('table')).not.toBe(figures);
    await visit(page, '#race?workload=solve');
    expect(await page.textContent('table')).toBe(figures);
  });

  test('relaxed128 is left out where the browser lacks it', async () => {
    const page = await open('#race');
    await page.route('**/worker-*.js', async (route) => {
      const response = await route.fetch();
      const body = `(${refuseRelaxedSimd})();${await response.text()}`;
      await route.fulfill({ response, body });
    });
    await press(page, 'Start');
    await page.getByText('relaxed128 is left out').waitFor();
    await page.getByText('Speed beside plain JS, at').waitFor();
    expect(await contenders(page)).toEqual(SINGLE_THREADED.slice(1));
  });

  test('an unknown workload gets a message', async () => {
    const page = await open('#race?workload=fft');
    expect(await problemOn(page)).toBe('There is no race “fft”. Choose one from the list.');
  });
});
