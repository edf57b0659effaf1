// The demo's second view: what it shows is what the library does with what was typed.
import { jest } from '@jest/globals';
import { createRuntime } from 'oplane';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';
import { choose, engines, type, visit } from './demo/form.js';
import { problemOn, serveDemo, stopPainting } from './demo/site.js';

jest.setTimeout(180_000);

const open = serveDemo();
const texts = (page, selector) => page.locator(selector).allTextContents();

/** The value of `expression` after `code` has run in Node. */
function inNode(code, expression) {
  const report = `console.log(JSON.stringify(${expression}))`;
  const output = command(root, process.execPath, '--input-type=module', '-e', code + report);
  return JSON.parse(output.trim().split('\n').at(-1));
}

test('the steps, workspace and values are those of the library, as is the copied code', async () => {
  const page = await open('#phases');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy' }).press('Enter');
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const code = await page.evaluate(() => navigator.clipboard.readText());

  const [values, steps, regions] = inNode(code, '[String(result), plan.steps, plan.regions]');
  expect(await page.textContent('#values')).toBe(values);
  expect(await texts(page, '#timings .operators')).toEqual(
    steps.map(({ ops }, i) => `${i + 1}. ${ops.join(' + ')}`),
  );
  expect(await texts(page, '#steps .operators')).toEqual([
    'mul + log1p + softmax',
    'cumsum',
    'maskedSelect',
  ]);
  expect(await page.locator('#steps .fused:visible').count()).toBe(1);
  expect(await page.locator('#workspace li').count()).toBe(regions.length);
});

test('the code of each random operator gives the same values in Node', async () => {
  const page = await open('#phases?calls=abs');
  const { operators } = await createRuntime();
  const random = operators.filter(({ parameters }) => parameters.some((p) => p.name === 'seed'));
  expect(random.length).toBeGreaterThanOrEqual(7);
  for (const { name } of random) {
    await choose(page, 'Operator 1', name);
    const values = inNode(await page.textContent('#code'), 'String(result)');
    expect([name, await page.textContent('#values')]).toEqual([name, values]);
  }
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

test('every operator runs as it is first offered, and gives finite values', async () => {
  const page = await open('#phases?calls=abs');
  await stopPainting(page);
  const outcomes = await page.evaluate(async () => {
    const picker = document.querySelector('#calls select');
    const outcome = document.querySelector('#outcome');
    let done;
    const observer = new MutationObserver(() => outcome.ariaBusy === 'false' && done());
    observer.observe(outcome, { attributeFilter: ['aria-busy'] });
    const faults = {};
    for (const { value } of picker.options) {
      picker.value = value;
      picker.dispatchEvent(new Event('change'));
      await new Promise((resolve) => (done = resolve));
      const values = outcome.querySelector('#values').textContent;
      const isFinite = value.startsWith('empty') || !/NaN|Infinity/.test(values);
      const fault = values && isFinite ? '' : `gave '${values}'`;
      faults[value] = outcome.querySelector('.problem').textContent || fault;
    }
    observer.disconnect();
    return faults;
  });
  const { operators } = await createRuntime();
  expect(outcomes).toEqual(Object.fromEntries(operators.map(({ name }) => [name, ''])));
});

test('an argument runs as it was typed, in its own place', async () => {
  const page = await open('#phases?calls=abs');
  for (const [query, shown] of [
    ['slice&0.end=4', 'shape=[256, 4]'],
    ['slice&0.step=2', 'shape=[256, 128]'],
    ['arange&0.step=2', 'shape=[500]'],
    ['fill&0.input=int64:1&0.value=9007199254740993', '[9007199254740993]'],
    ['full&0.shape=1&0.value=-inf', '[-Infinity]'],
    ['quantile&0.q=0.1, 0.5, 0.9', 'shape=[3]'],
    ['einsum&0.equation=ij,jk,kl->i&0.operands=float32:3x3', 'shape=[3]'],
  ]) {
    await visit(page, `#phases?calls=${query}`);
    expect([query, await problemOn(page)]).toEqual([query, '']);
    expect(await page.textContent('#values')).toContain(shown);
  }
});

test('a card gives the result of its calls, and agrees with the routing table', async () => {
  const page = await open('#phases?calls=matmul,sum&0.input=float32:64,256&1.dim=1');
  expect(await texts(page, '#steps .gives')).toEqual(['float32 [64, 256]', 'float32 [64]']);

  await visit(page, '#phases?calls=maskedSelect');
  const [length] = /(?<=shape=)\[\d+\]/.exec(await page.textContent('#values'));
  expect(await texts(page, '#steps .gives')).toEqual([`float32 ${length}`]);

  await visit(page, '#phases?calls=sort,neg,sort&0.input=float64:9');
  expect(await texts(page, '#steps .operators')).toEqual(['sort', 'neg + sort']);
  expect(await texts(page, '#steps li:first-child .gives')).toEqual([
    'values: float64 [9]',
    'indices: int64 [9]',
  ]);

  await visit(page, '#phases?calls=sum,sum&0.input=float32:8,9,10&0.dim=0&1.dim=0');
  expect(await texts(page, '#steps .gives')).toEqual(['float32 [9, 10]', 'float32 [10]']);
  await visit(page, '#phases?calls=mode,mode,neg,neg&0.input=float32:8,9');
  expect(await texts(page, '#steps .operators')).toEqual(['mode', 'mode', 'neg + neg']);

  await visit(page, '#phases?calls=arange,neg,to');
  expect(await texts(page, '#steps :is(.operators, .gives)')).toEqual([
    'arange + neg + to',
    'float16 [1000]',
  ]);

  const inUse = () => page.getAttribute('#routing [aria-current]', 'title');
  await visit(page, '#phases?calls=matmul&0.input=int64:4,256&0.other=int64:256,4');
  expect([await inUse(), ...(await engines(page))]).toEqual(['int64: AI CPU', 'AI CPU']);
  expect(await texts(page, '#routing .note')).toEqual([]);
  await visit(page, '#phases?calls=cumsum');
  expect([await inUse(), ...(await engines(page))]).toEqual(['float32: AI Core', 'AI CPU']);
  expect(await page.textContent('#routing .note')).toMatch(/^Here it runs on the AI CPU, because/);
});

test('times are of warm runs, by which even a small step has been emitted', async () => {
  const page = await open('#phases?calls=mul,add,relu&0.input=float32:4096&0.other=2&1.other=1');
  expect(inNode(await page.textContent('#code'), 'plan.steps[0].emitted')).toBe(false);
  expect(await page.isVisible('#steps .emitted')).toBe(true);
  expect(await page.textContent('#phase2 .title')).toMatch(/warm runs?$/);
  await visit(page, '#phases?calls=matmul');
  expect(await page.isVisible('#steps .emitted')).toBe(false);
});

test('the workspace chart has a key and labelled axes', async () => {
  const page = await open('#phases');
  expect(await texts(page, '#workspace .legend span')).toHaveLength(2);
  expect(await texts(page, '#workspace .plot > span')).toEqual(['Offset', 'Step']);
  expect(await texts(page, '#workspace .steps span')).toEqual(['1', '2', '3']);
  expect(await texts(page, '#workspace .offsets span')).toEqual(
    expect.arrayContaining(['0 B', '256 KiB']),
  );
});

test('a split into 200,000 tensors gives short lists', async () => {
  const page = await open('#phases?calls=split&0.input=float32:200000&0.splitSizeOrSections=1');
  expect(await problemOn(page)).toBe('');
  expect(await page.textContent('#values')).toMatch(/and 199,996 more$/);
  expect((await texts(page, '#timings .operators')).at(-1)).toBe('199,988 more steps');
  expect(await page.locator('#outcome *').count()).toBeLessThan(300);
});
