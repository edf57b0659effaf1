// Uses the form of "Two phases" as a visitor would.
import { settled } from './site.js';

export const engines = (page) => page.locator('#steps .engine').allTextContents();
export const list = (page, name) => page.getByRole('combobox', { name, exact: true });
export const box = (page, name) => page.getByRole('textbox', { name, exact: true });

export async function choose(page, label, value) {
  await list(page, label).selectOption(value);
  await settled(page);
}

export async function type(page, label, text) {
  await box(page, label).fill(text);
  await settled(page);
}

export async function press(page, name) {
  await page.getByRole('button', { name, exact: true }).click();
  await settled(page);
}

/** Follows a link to `fragment`, which is quicker than opening a page. */
export async function visit(page, fragment) {
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener('hashchange', resolve, { once: true });
        location.hash = hash;
      }),
    fragment,
  );
  await settled(page);
}

/** Starts a product that takes minutes. */
export async function startLongRun(page) {
  await visit(page, '#phases?platform=scalar&calls=matmul&0.input=float32:2,4000:broadcast');
  await list(page, 'other layout').selectOption('broadcast');
  await box(page, 'input shape').fill('30000, 4000');
  await box(page, 'other shape').fill('4000, 4000');
  await page.getByRole('button', { name: 'Cancel' }).waitFor();
}
