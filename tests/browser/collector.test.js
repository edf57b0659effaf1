import { root } from '../../scripts/lib/process.mjs';
import { forgetfulLoop } from '../js/support/heap.js';
import { browse } from '../support/browser.js';

const open = browse(root);

test('a page that never disposes of anything runs on in bounded memory', async () => {
  const page = await open('/tests/browser/threads/index.html');
  const rounds = await page.evaluate(`import('/dist/oplane.browser.js')
    .then(({ createRuntime }) => createRuntime({ maxMemory: 2 ** 29 }))
    .then((op) => (${forgetfulLoop})(op, () => new Promise((resolve) => setTimeout(resolve))))`);
  expect(rounds).toBe(400);
}, 120_000);
