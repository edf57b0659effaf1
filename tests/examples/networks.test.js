// Whole networks against PyTorch. Their weights are seeded random numbers, so the classes that the
// example finds here mean nothing.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRuntime } from 'oplane';
import { writeSafetensors } from 'oplane/io';
import { disagreement } from '../../bench/harness/agreement.js';
import { encode } from '../../bench/networks/encoder.js';
import { reference } from '../../bench/networks/reference.js';
import { centreCrop, mobileNet } from '../../js/examples/classify-image.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { temporaryFolder } from '../support/temporary-folder.js';

let op;
beforeAll(async () => {
  op = await createRuntime();
});

const tensorsOf = (network) =>
  Object.fromEntries(
    Object.entries(network.inputs()).map(([name, { data, shape }]) => [
      name,
      op.tensor(data, { shape }),
    ]),
  );

test.each([
  ['mobileNet', mobileNet],
  ['encoder', encode],
  ['smallClassifier', (op, weights, x) => mobileNet(op, weights, centreCrop(op, x.to('uint8')))],
])("%s gives PyTorch's result, with the same bits planned and eagerly", (name, run) => {
  const network = reference(name);
  op.scope(() => {
    const { input, ...weights } = tensorsOf(network);
    const planned = op.plan((x) => run(op, weights, x), [input]).run();
    const values = network.canonical(planned.toTypedArray());
    expect(disagreement(values, network.expected, { absoluteTolerance: 2e-5 })).toBeUndefined();
    expect(planned.equal(run(op, weights, input))).toBe(true);
  });
});

describe('classify-image, as a program', () => {
  const folder = temporaryFolder();
  const network = reference('smallClassifier');
  const run = (...files) =>
    spawnSync(process.execPath, [join(root, 'js/examples/classify-image.mjs'), ...files], {
      cwd: folder,
      encoding: 'utf8',
    });

  beforeAll(() => {
    const { input, ...weights } = tensorsOf(network);
    const header = Buffer.from(`P6 ${input.shape[1]} ${input.shape[0]} 255\n`);
    writeFileSync(join(folder, 'image'), Buffer.concat([header, input.toTypedArray('uint8')]));
    writeFileSync(join(folder, 'weights'), writeSafetensors(weights));
    writeFileSync(join(folder, 'other'), writeSafetensors({ input }));
    writeFileSync(join(folder, 'labels'), [...'abcdefghij'].join('\r\n'));
  });

  test('names the five likeliest classes', () => {
    const powers = Array.from(network.expected, Math.exp);
    const total = powers.reduce((a, b) => a + b);
    const lines = powers
      .map((power, i) => [power, `${((100 * power) / total).toFixed(1)} % ${'abcdefghij'[i]}\n`])
      .sort(([a], [b]) => b - a)
      .map(([, line]) => line);
    expect(run('image', 'weights', 'labels').stdout).toBe(lines.slice(0, 5).join(''));
  });

  test.each([
    [['image'], /expected the path of the weights/],
    [['image', 'other'], /^other: there is no tensor 'features.0.0.weight'/],
    [['image', 'labels'], /^labels: readSafetensors/],
  ])('refuses %j', (files, message) => {
    expect(run(...files)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });
});
