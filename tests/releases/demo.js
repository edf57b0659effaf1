// The demo's addresses, and what each makes the page show.
import { settled } from '../browser/demo/site.js';

// One for each kind of argument that an address can hold.
const CALLS = [
  'platform=ascend910&calls=log1p,sum&0.input=float16:64,256:transposed&1.dim=1',
  'calls=add,cumsum&0.input=int16:3,8:reversed&0.other=int8:8:broadcast&0.alpha=3',
  'calls=sort&0.input=float64:9:strided&0.descending=true',
  'calls=div&0.other=4&0.roundingMode=floor',
];

/** Every address that the page's own controls lead to, and some calls. `open` takes a fragment. */
export async function findAddresses(open) {
  const valuesOf = (page, selector) =>
    page.$$eval(selector, (all) => all.map(({ value, dataset }) => dataset.sample ?? value));
  const explore = await open('#explore');
  const samples = await valuesOf(explore, '[data-sample]');
  const scenes = await valuesOf(explore, '[name=scene]');
  const workloads = await valuesOf(await open('#race'), '#workload option');

  const page = await open('#phases');
  const platforms = await valuesOf(page, '#platform option');
  const examples = [];
  for (const button of await page.locator('#examples button:not(.own)').all()) {
    await button.click();
    await settled(page);
    examples.push(new URL(page.url()).hash);
  }
  return [
    ...['#explore', '#phases', '#race'],
    ...samples.map((sample) => `#explore?sample=${sample}`),
    ...scenes.map((scene) => `#explore?sample=image&scene=${scene}`),
    ...workloads.map((workload) => `#race?workload=${workload}`),
    ...platforms.map((platform) => `#phases?platform=${platform}&calls=abs`),
    ...CALLS.map((query) => `#phases?${query}`),
    ...examples,
  ];
}

/** The view on show, its error's code, and the controls that took their value from the address. */
export async function shownAt(open, address) {
  const page = await open(address);
  const facts = await page.$eval(
    'main > section:not([hidden])',
    (view, words) => {
      const controls = view.querySelectorAll('select, input:not([type]), [aria-pressed=true]');
      const chosen = Array.from(controls, ({ ariaLabel, id, name, value, dataset }) => [
        ariaLabel || id || name || 'sample',
        dataset.sample ?? value.replaceAll(' ', ''),
      ]).filter(([, value]) => value && value.split(',').every((word) => words.includes(word)));
      const problem = view.querySelector('.problem').textContent.split(':')[0];
      return [view.id, problem || 'no error', ...chosen.map((pair) => pair.join(' = '))];
    },
    address.split(/[?&=:,]/),
  );
  await page.close();
  return facts;
}
