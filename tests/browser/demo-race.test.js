// The demo's third view. The page itself checks each contender's result against the plain loop's.
import { availableParallelism } from 'node:os';
import { jest } from '@jest/globals';
import { problemOn, serveDemo } from './demo/site.js';

jest.setTimeout(180_000);

const SINGLE_THREADED = ['AI Core', 'AI CPU', 'Plain JS'];
const contenders = (page) => page.locator('th[scope=row]').allTextContents();
const press = (page, name) => page.getByRole('button', { name }).press('Enter');

describe('with COOP and COEP', () => {
  const open = serveDemo({ isolated: true });

  test('threads race too, and every size is measured', async () => {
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

    for (const workload of await page.locator('#workload option').allTextContents()) {
      await page.selectOption('#workload', { label: workload });
      await press(page, 'Start');
      await page.getByText(/Speed beside plain JS, at|^Stopped/).waitFor();
      expect(await problemOn(page)).toBe('');
      await press(page, 'Cancel');
      expect(await page.textContent('#race-status')).toBe('Cancelled.');
      expect(await page.$eval('progress', ({ position }) => position)).toBeLessThan(1);
    }
  });
});
