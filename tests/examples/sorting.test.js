// Expected results come from tests/reference/sorting_jobs.py.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createRuntime } from 'oplane';
import { planSearch } from '../../js/examples/search-embeddings.mjs';
import { heatColours, planView } from '../../js/examples/view-volume.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { temporaryFolder } from '../support/temporary-folder.js';

const expected = JSON.parse(gunzipSync(readFileSync(join(root, 'tests/examples/sorting.json.gz'))));

const noise = (length) => Float32Array.from({ length }, (_, i) => (i * i * 31 + i * 7919) % 65521);

describe.each(['simd128', 'scalar'])('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test('a search finds the ten nearest embeddings', () => {
    const data = noise(150 * 384).map((value) => value / 65536 - 0.5);
    const rows = op.tensor(data, { shape: [150, 384] });
    const index = rows.slice(0, 0, 138).normalize();
    const { values, indices } = planSearch(
      op,
      index,
      rows.slice(0, 138),
      op.arange(12).lt(9),
    ).run();
    expect(indices.toArray().map(Number)).toEqual(expected.search.indices);
    expect(values.toArray()).toEqual(expected.search.values.map((x) => expect.closeTo(x, 6)));
  });

  test('one plan draws every slice', () => {
    const data = noise(3 * 40 * 50).map((value) => {
      if (value % 41 === 0) return -Infinity;
      return value % 37 === 0 ? NaN : Math.fround((value / 256) ** 2) - 100;
    });
    const volume = op.tensor(data, { shape: [3, 40, 50] });
    const plan = planView(op, volume.select(0, 0), heatColours(op));
    const draw = (i) => [...plan.run({ inputs: [volume.select(0, i)] }).toTypedArray()];
    expect([0, 1, 2].map(draw)).toEqual(expected.slices);

    volume.fill_(NaN);
    expect(new Set(draw(0))).toEqual(new Set([0]));
  });
});

describe('as programs', () => {
  const folder = temporaryFolder();

  function run(example, files, ...args) {
    for (const [name, values] of Object.entries(files)) {
      writeFileSync(join(folder, name), Float32Array.from(values));
    }
    const command = [join(root, 'js/examples', example), ...Object.keys(files), ...args];
    return spawnSync(process.execPath, command, { cwd: folder, encoding: 'utf8' });
  }

  test('search-embeddings reads two files', () => {
    const { stdout } = run('search-embeddings.mjs', { rows: [3, 4, 0, 2], query: [0, 5] }, '2');
    expect(stdout).toBe('row 1: 1.0000\nrow 0: 0.8000\n');
  });

  test('view-volume writes an image, and refuses the wrong shape', () => {
    const view = (shape) => run('view-volume.mjs', { volume: [1, NaN, 9] }, shape, '0', 'out.pam');
    expect(view('1x1x3')).toMatchObject({ status: 0, stderr: '' });
    const image = readFileSync(join(folder, 'out.pam'));
    expect(image.subarray(-12).toString('hex')).toBe('000000ff00000000ffffffff');
    expect(view('1x2x3')).toMatchObject({ status: 1, stderr: expect.stringMatching(/shape/) });
  });
});
