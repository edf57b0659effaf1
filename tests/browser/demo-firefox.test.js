// The main flow of each of the demo's views, in Firefox. The steps are in demo/visitor.
import { cpSync } from 'node:fs';
import { createRuntime } from 'oplane';
import { outputsInFirefox } from '../package/firefox.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { buildDemo, PAGE, siteFolder } from './demo/build.js';

const TIMEOUT = 180_000;
const [EXPLORE, PHASES, RACE] = ['#explore', '#phases?calls=abs', '#race?workload=conv2d'];

const folder = temporaryFolder();
let outputs;
const seenAt = (fragment) => JSON.parse(outputs.get(PAGE + fragment));

beforeAll(async () => {
  await buildDemo();
  cpSync(siteFolder(), folder, { recursive: true });
  cpSync(new URL('demo/visitor', import.meta.url), `${folder}/visitor`, { recursive: true });
  const paths = [EXPLORE, PHASES, RACE].map((fragment) => PAGE + fragment);
  outputs = await outputsInFirefox(folder, paths, { isolated: true, timeout: TIMEOUT });
}, TIMEOUT);

test('each sample is drawn and follows a slider, and a file opens', () => {
  const seen = seenAt(EXPLORE);
  expect(seen).toMatchObject({ pictures: 2 * seen.samples, name: 'mine.png', problems: '' });
  expect(seen.samples).toBeGreaterThan(0);
});

test('a chain is typed, refused, mended, planned and timed', async () => {
  const op = await createRuntime();
  expect(seenAt(PHASES)).toEqual({
    refusal: expect.stringContaining('“3, x” in the shape'),
    cards: ['abs + log1p'],
    timed: ['1. abs + log1p'],
    values: String(op.rand([3, 4], { seed: 1 }).abs().log1p()),
    problems: '',
  });
});

test('a race finishes, with results that agree', () => {
  expect(seenAt(RACE)).toEqual({
    contenders: expect.arrayContaining(['AI Core', 'AI CPU', 'Plain JS']),
    status: 'Finished. Higher is faster.',
    problems: '',
  });
});
