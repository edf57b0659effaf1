// The form of the demo's second view: its messages, and that it loses nothing.
import { jest } from '@jest/globals';
import { box, choose, engines, list, press, startLongRun, type, visit } from './demo/form.js';
import { problemOn, serveDemo, settled } from './demo/site.js';

jest.setTimeout(180_000);

const open = serveDemo();
const callsOn = (page) =>
  page.$$eval('.call .row select', (pickers) => pickers.map(({ value }) => value));

test('what cannot run gets a message that quotes it and says what to do', async () => {
  const page = await open('#phases?calls=abs');
  for (const [query, message] of [
    ['sum&0.dim=x', /^“x” in the dim of sum is not understood\. Give whole numbers/],
    ['sum&0.dim=0,,1', /^“0,,1” in the dim of sum /],
    ['sum&0.dim=7', /^INDEX_OUT_OF_RANGE: .*-2 to 1\. Change “7” in the dim of sum\.$/],
    ['sum&0.keepdim=True', /^“True” in the keepdim of sum .* Give true or false\.$/],
    ['sum&0.dtype=float', /^“float” in the dtype of sum /],
    ['gelu&0.approximate=fast', /^“fast” in the approximate of gelu .* Give none or tanh\.$/],
    ['add&0.other=1e999', /^“1e999” in the other of add /],
    ['cumsum&0.dim=', /^The dim of cumsum is empty\. Give it a value\.$/],
    ['abs&0.input=float32:4,2.5:strided', /^“4,2\.5” in the shape of abs's input is not a shape/],
    ['abs&0.input=float32:4,-2:strided', /^“4,-2” in the shape of abs's input is not a shape/],
    ['abs&0.input=float32:1,1,1,1,1,1,1,1,1', /input has 9 sizes\. Give at most 8\.$/],
    ['abs&0.input=float32:60000,60000', /^“60000,60000” in the shape .* Try smaller sizes\.$/],
    ['abs&0.input=float32:2,3:definite', /^“2,3” in the shape of abs's input is not square/],
    ['abs&0.input=float8:4', /^“float8” in the dtype of abs's input /],
    ['abs&0.input=float32:4:sideways', /^“sideways” in the layout of abs's input /],
    ['eye&0.n=60000', /^eye with n “60000” needs more .* Try smaller sizes\.$/],
    ['cholesky&0.input=float32:9,9', /^NOT_POSITIVE_DEFINITE: .* The layout “definite”/],
    ['abs,topk&1.k=300', /Change “300” in the k of topk\.$/],
    ['abs,take&0.input=float32:2', /^INDEX_OUT_OF_RANGE: take: 'index' holds/],
    ['maskedSelect,cdist', /gives a size that the data decides\. Remove either\.$/],
    ['abs,nope', /^There is no operator “nope”\. Choose one/],
    ['abs,rand', /^rand takes no tensor/],
    ['equal,abs', /^equal gives true or false/],
    [Array(9).fill('abs').join(), /^A chain has at most 8 calls/],
    ['abs&platform=nowhere', /^There is no platform “nowhere”\. Choose another/],
  ]) {
    await visit(page, `#phases?calls=${query}`);
    expect(await problemOn(page)).toMatch(message);
    expect(await page.isVisible('#phase2')).toBe(false);
  }

  await visit(page, '#phases?calls=sum&0.dims=1&3.dim=0');
  expect(await page.textContent('#unused')).toMatch(/“0\.dims=1” and “3\.dim=0”.* left out/);
});

test('on a phone a message is in view, as text, until its field is mended', async () => {
  const page = await open('#phases');
  await page.setViewportSize({ width: 340, height: 600 });
  for (const [label, text, mended] of [
    ['input shape', '<b>2</b>', '256, 256'],
    ['mask shape', '16:16', '256'],
  ]) {
    await type(page, label, text);
    expect(await problemOn(page)).toContain(`“${text}” in the shape of`);
    expect(await box(page, label).getAttribute('aria-invalid')).toBe('true');
    const { y, height } = await page.locator('#outcome .problem').boundingBox();
    expect(y > 0 && y + height < 600).toBe(true);

    await type(page, label, mended);
    expect(await problemOn(page)).toBe('');
    expect(await page.locator('[aria-invalid]').count()).toBe(0);
  }
});

test('an example, Back and Forward keep what was typed', async () => {
  const page = await open('#phases?calls=sum');
  await type(page, 'input shape', '7, 9');
  await press(page, 'Refusal');
  expect(await problemOn(page)).toMatch(/^UNSUPPORTED_DTYPE: bitwiseOr.*Choose another dtype/);

  const typed = page.locator('#code', { hasText: 'op.rand([7, 9]' });
  await page.goBack();
  await typed.waitFor();
  await page.goForward();
  await page.getByText('UNSUPPORTED_DTYPE').waitFor();
  await press(page, 'Convolution');
  expect(await problemOn(page)).toBe('');
  await press(page, 'Yours');
  expect(await callsOn(page)).toEqual(['sum']);
  expect(await box(page, 'input shape').inputValue()).toBe('7, 9');
});

test('another first operator takes over the input, until it is reset', async () => {
  const page = await open('#phases?calls=sum,neg&0.input=float64:7,9&0.dim=0');
  await choose(page, 'Operator 1', 'trapezoid');
  expect(await box(page, 'y shape').inputValue()).toBe('7,9');
  expect(await page.textContent('#values')).toContain('shape=[9], dtype=float64');
  await press(page, 'Remove trapezoid');
  expect(await page.textContent('#values')).toContain('shape=[7, 9], dtype=float64');
  await press(page, 'Reset');
  expect(await page.textContent('#values')).toContain('shape=[256, 256], dtype=float32');
});

test('a name can be typed on the closed list of operators', async () => {
  const page = await open('#phases?calls=abs&0.input=float64:7');
  await list(page, 'Operator 1').pressSequentially('log1p');
  await settled(page);
  expect(await page.textContent('#code')).toContain('input.log1p()');
  expect(await page.textContent('#values')).toContain('shape=[7], dtype=float64');
});

test('a double click removes one call, or adds one', async () => {
  const page = await open('#phases?calls=abs,neg,exp,sin');
  await page.getByRole('button', { name: 'Remove neg' }).dblclick();
  expect(await callsOn(page)).toEqual(['abs', 'exp', 'sin']);
  await page.getByRole('button', { name: 'Add an operator' }).dispatchEvent('click', { detail: 1 });
  await page.getByRole('button', { name: 'Add an operator' }).dispatchEvent('click', { detail: 2 });
  expect(await callsOn(page)).toEqual(['abs', 'exp', 'sin', 'sqrt']);
});

test('during a long run old results fade, and only the latest request shows', async () => {
  const page = await open('#phases?calls=abs');
  await startLongRun(page);
  await page.waitForFunction(
    () => getComputedStyle(document.querySelector('[aria-label=Routing]')).opacity < 0.5,
  );
  await type(page, 'input shape', '1, 4000');
  expect(await page.locator('#steps .gives').allTextContents()).toEqual(['float32 [1, 4000]']);
  expect(await page.textContent('#values')).toContain('shape=[1, 4000]');
});

test('Cancel ends a long run, and gives the keyboard back to the form', async () => {
  const page = await open('#phases?calls=abs');
  await startLongRun(page);
  await page.getByRole('button', { name: 'Cancel' }).press('Enter');
  expect(await problemOn(page)).toMatch(/^Cancelled/);
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('other shape');
  await type(page, 'input shape', '1, 4000');
  expect(await engines(page)).toEqual(['AI CPU']);
});
