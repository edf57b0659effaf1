// The demo's page as a whole.
import { jest } from '@jest/globals';
import { startLongRun, visit } from './demo/form.js';
import { problemOn, serveDemo, settled } from './demo/site.js';

jest.setTimeout(180_000);

const open = serveDemo();

test('each view is reached by keyboard, has a title, and fits a phone and a thumb', async () => {
  const page = await open('');
  await page.setViewportSize({ width: 340, height: 700 });
  for (const name of ['Two phases', 'Race', 'Try it']) {
    const link = page.getByRole('link', { name });
    await link.press('Enter');
    await link.and(page.locator('[aria-current]')).waitFor();
    await settled(page);
    expect(await page.title()).toBe(`${name} · oplane`);
    expect(await page.$eval('html', (html) => html.scrollWidth - html.clientWidth)).toBeLessThan(1);

    const controls = page.locator('a, button, select, input:not(.unseen), .button');
    const small = await controls
      .filter({ visible: true })
      .evaluateAll((all) =>
        all
          .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
          .map(({ outerHTML }) => outerHTML),
      );
    expect(small).toEqual([]);
  }

  const redOf = (html) => Number(/\d+/.exec(getComputedStyle(html).backgroundColor));
  expect(await page.$eval('html', redOf)).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await page.$eval('html', redOf)).toBeLessThan(50);
});

test('forced colours keep what is chosen, the bars and the keys', async () => {
  const page = await open('#explore?sample=audio');
  await page.emulateMedia({ forcedColors: 'active' });
  const style = (selector, name) =>
    page.$eval(selector, (element, key) => getComputedStyle(element)[key], name);
  async function expectToDiffer(name, ...selectors) {
    const values = await Promise.all(selectors.map((selector) => style(selector, name)));
    // A forced background keeps its own alpha.
    const opaque = values.map((value) =>
      value
        .match(/[\d.]+/g)
        .slice(0, 3)
        .join(),
    );
    expect(new Set(opaque).size).toBe(selectors.length);
  }

  await expectToDiffer(
    'backgroundColor',
    '.panel',
    '#histogram i:not(.outside)',
    '#histogram .outside',
  );
  expect(await style('.ramp', 'backgroundImage')).toMatch(/^linear-gradient/);
  await expectToDiffer('borderBottomColor', '#explore-link', '#race-link');
  await expectToDiffer('borderTopWidth', '[data-sample=audio]', '[data-sample=image]');

  await visit(page, '#phases');
  await expectToDiffer('borderTopWidth', '#examples [aria-pressed=true]', '#examples .own');
  await expectToDiffer('backgroundColor', '#phase2', '#timings .bar i');
  await expectToDiffer('borderTopWidth', '#routing .aicore', '#routing .aicpu');
});

test('a hidden view stops its work, and takes it up when it is shown again', async () => {
  const page = await open('#phases?calls=abs');
  await startLongRun(page);
  await visit(page, '#race');
  while (page.workers().length > 0) await page.workers()[0].waitForEvent('close');

  await page.goBack();
  await page.getByRole('button', { name: 'Cancel' }).waitFor();
  expect(await page.getByLabel('input shape').inputValue()).toBe('30000, 4000');
});

describe('loading', () => {
  const retry = (page) => page.getByRole('button', { name: 'Try again' }).click();
  const never = () => {};
  const garbled = (route) => route.fulfill({ contentType: 'text/html', body: 'Please sign in' });

  test.each([
    ['a module that fails', '**/*.wasm', garbled, 'could not be loaded'],
    ["a worker's script that fails", '**/worker-*.js', garbled, 'could not be loaded'],
    ['a module that is slow', '**/*.wasm', never, 'taking long to load'],
  ])('%s gets a notice, and can be tried again', async (_, files, answer, notice) => {
    const page = await open('#race');
    await page.route(files, answer, { times: 1 });
    await page.getByRole('link', { name: 'Two phases' }).click();
    await page.getByText(notice).waitFor({ state: 'attached' });
    await page.$eval('#loading', (shown) => shown.getAnimations().forEach((wait) => wait.finish()));
    await retry(page);
    await settled(page);
    expect(await page.isVisible('#loading')).toBe(false);
    expect(await problemOn(page)).toBe('');
    expect(await page.textContent('#values')).toMatch(/^tensor/);
  });

  test("so does the page's own script, however often, and the address is kept", async () => {
    const page = await open('#race?workload=sum');
    // The page also reports the error to the console, where it would fail the test.
    await page.addInitScript(() => addEventListener('error', (event) => event.preventDefault()));
    const cut = (route) => route.fulfill({ contentType: 'text/javascript', body: 'const' });
    await page.route('**/router-*.js', cut, { times: 2 });
    await page.reload();
    for (let failures = 0; failures < 2; failures++) {
      await page.getByText('could not be loaded').waitFor();
      await Promise.all([page.waitForEvent('load'), retry(page)]);
    }
    await settled(page);
    expect([await page.title(), await page.inputValue('#workload')]).toEqual([
      'Race · oplane',
      'sum',
    ]);
  });
});
