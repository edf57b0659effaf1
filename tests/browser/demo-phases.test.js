// The demo's second view, and the page as a whole.
import { jest } from '@jest/globals';
import { createRuntime } from 'oplane';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';
import { problemOn, serveDemo, settled } from './demo/site.js';

jest.setTimeout(180_000);

const open = serveDemo();
const engines = (page) => page.locator('#steps .engine').allTextContents();

async function choose(page, label, value) {
  await page.getByRole('combobox', { name: label, exact: true }).selectOption(value);
  await settled(page);
}

async function type(page, label, text) {
  await page.getByRole('textbox', { name: label, exact: true }).fill(text);
  await settled(page);
}

test('the steps, workspace and values are those of the library, as is the copied code', async () => {
  const page = await open('#phases');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy' }).press('Enter');
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const code = await page.evaluate(() => navigator.clipboard.readText());

  const report = 'console.log(JSON.stringify([String(result), plan.steps, plan.regions]))';
  const output = command(root, process.execPath, '--input-type=module', '-e', `${code}${report}`);
  const [values, steps, regions] = JSON.parse(output.trim().split('\n').at(-1));
  const names = steps.map(({ ops }) => ops.join(' + '));
  expect(await page.textContent('#values')).toBe(values);
  expect(await page.locator('#timings .operators').allTextContents()).toEqual(names);
  expect(await page.locator('#steps .operators').allTextContents()).toEqual(
    names.map((name) => (name.includes('+') ? `${name} fused` : name)),
  );
  expect(await page.locator('#workspace li').count()).toBe(regions.length);
});

test('the platform decides the engine, and the address restores the state', async () => {
  const page = await open('#phases?calls=maskedSelect');
  expect(await engines(page)).toEqual(['AI Core']);
  await choose(page, 'Platform', 'ascend910');
  expect(await engines(page)).toEqual(['AI CPU']);

  await choose(page, 'input dtype', 'int16');
  await choose(page, 'input layout', 'transposed');
  await type(page, 'input shape', '(3, 256)');
  await type(page, 'mask shape', '256');
  await page.getByRole('button', { name: 'Add an operator' }).press('Enter');
  await choose(page, 'Operator 2', 'log1p');
  expect(await engines(page)).toEqual(['AI CPU', 'AI Core']);

  const op = await createRuntime({ platform: 'ascend910' });
  const input = op.randint(10, [256, 3], { seed: 1 }).to('int16').transpose(0, 1);
  const expected = input.maskedSelect(op.rand([256], { seed: 2 }).gt(0.5)).log1p();
  const restored = await open(new URL(page.url()).hash);
  expect(await restored.textContent('#values')).toBe(String(expected));
  expect(await restored.textContent('#code')).toBe(await page.textContent('#code'));
});

test('every operator runs as it is first offered', async () => {
  const page = await open('#phases?calls=abs');
  const outcomes = await page.evaluate(async () => {
    const picker = () => document.querySelector('#calls select');
    const outcome = document.querySelector('#outcome');
    const problems = {};
    for (const { value } of [...picker().options]) {
      picker().value = value;
      picker().dispatchEvent(new Event('change'));
      while (outcome.ariaBusy === 'true') await new Promise((resolve) => setTimeout(resolve, 5));
      problems[value] = outcome.querySelector('.problem').textContent;
    }
    return problems;
  });
  const { operators } = await createRuntime();
  expect(outcomes).toEqual(Object.fromEntries(operators.map(({ name }) => [name, ''])));
});

test('a refused call shows its error, as text, until it is mended', async () => {
  const page = await open('#phases?calls=no-such-operator&platform=nowhere');
  expect(await problemOn(page)).toBe('');
  await page.getByRole('button', { name: 'Refusal' }).click();
  await settled(page);
  expect(await problemOn(page)).toMatch(/^UNSUPPORTED_DTYPE: bitwiseOr.*float32/);
  expect(await page.isVisible('#phase2')).toBe(false);

  await choose(page, 'input dtype', 'int32');
  for (const [shape, problem] of [
    ['3, 5', /^SHAPE_MISMATCH: /],
    ['60000, 60000', /^OUT_OF_MEMORY: /],
    ['<b>2</b>', /^the shape of input: "<b>2<\/b>" is not a number$/],
    ['', /^$/],
  ]) {
    await type(page, 'input shape', shape);
    expect(await problemOn(page)).toMatch(problem);
  }
});

test('the page answers during a very long run, which can be cancelled', async () => {
  const page = await open(
    '#phases?platform=scalar&calls=matmul&0.other=float32:256,4000:broadcast',
  );
  await page.getByLabel('input layout').selectOption('broadcast');
  await page.getByLabel('other shape').fill('4000, 4000');
  await page.getByLabel('input shape').fill('8000, 4000');
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(await problemOn(page)).toMatch(/^Cancelled/);
  await choose(page, 'Operator 1', 'neg');
  expect(await engines(page)).toEqual(['AI CPU']);
});

test('each view is reached by keyboard, fits a phone, and follows the colour scheme', async () => {
  const page = await open('');
  await page.setViewportSize({ width: 340, height: 700 });
  for (const name of ['Two phases', 'Race', 'Try it']) {
    const link = page.getByRole('link', { name });
    await link.press('Enter');
    await link.and(page.locator('[aria-current]')).waitFor();
    await settled(page);
    expect(await page.$eval('html', (html) => html.scrollWidth - html.clientWidth)).toBeLessThan(1);
  }

  const redOf = (html) => Number(/\d+/.exec(getComputedStyle(html).backgroundColor));
  expect(await page.$eval('html', redOf)).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await page.$eval('html', redOf)).toBeLessThan(50);
});
