// The built web demo, served from a sub-path under a strict CSP and without COOP or COEP.
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';
import { command, tool } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const site = temporaryFolder();
const open = browse(site);
let page;

beforeAll(() => {
  command(root, tool('vite'), 'build', 'web-demo', '--outDir', join(site, 'sub/path'));
});
beforeEach(async () => {
  page = await open('/sub/path/index.html');
  await page.waitForSelector('section');
});
afterEach(() => page.close());

const card = (name) => page.getByRole('region', { name, exact: true });
const result = (name) => card(name).locator('pre').textContent();
const engines = (name) => card(name).locator('.engine').allTextContents();

async function choosePlatform(platform) {
  await page.selectOption('[name=platform]', platform);
  await page.waitForSelector(`main[data-platform=${platform}]`);
}

test('runs every operator on a page that is not cross-origin isolated', async () => {
  expect(await page.evaluate('crossOriginIsolated')).toBe(false);
  expect(await result('log1p')).toMatch(/\[0, 0\.6931\d*, 1\.098\d*, /);
  expect(await result('bitwiseOr')).toMatch(/\[8, 9, 10, 11, 12, 13\]/);
  expect(await result('complex')).toMatch(/0 ?\+ ?5[ij], 1 ?\+ ?4[ij]/);
  expect(await result('maskedSelect')).toMatch(/\[0, 2, 4\]/);
  expect(await result('fill_')).toMatch(/\[7, 7, 2, 3, 4, 5\]/);
});

test('the platform decides the engine of a step', async () => {
  expect(await engines('maskedSelect')).toEqual(['AI Core']);
  await choosePlatform('ascend910');
  expect(await engines('maskedSelect')).toEqual(['AI CPU']);
  expect(await engines('log1p')).toEqual(['AI Core']);
  await choosePlatform('scalar');
  expect(await engines('log1p')).toEqual(['AI CPU']);
});

test('a refused call shows its error, and the others still run', async () => {
  await page.selectOption('[name=dtype]', 'int32');
  await page.fill('[name=values]', '10 20 30');
  expect(await result('complex')).toMatch(/^UNSUPPORTED_DTYPE: complex.*int32/);
  expect(await result('maskedSelect')).toMatch(/\[10, 30\]/);
});

test('a value that is not a number is named, as text', async () => {
  await page.fill('[name=values]', '1, <b>two</b>');
  expect(await page.getByRole('alert').textContent()).toBe('"<b>two</b>" is not a number.');
});
