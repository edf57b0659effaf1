// Asks PyTorch for cases with fresh random inputs, and replays them on the package as last built.
//   npm run test:live -- [--seed first] [--rounds count] [families]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { announce, run } from './lib/process.mjs';

const { values, positionals: families } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: String(Date.now() % 1e6) },
    rounds: { type: 'string', default: '1' },
  },
});

const python = process.env.PYTHON ?? 'python3';
const folder = mkdtempSync(join(tmpdir(), 'oplane-live-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

for (let round = 0; round < Number(values.rounds); round++) {
  const seed = String(Number(values.seed) + round);
  announce(`seed ${seed}`);
  run(python, ['-m', 'tests.reference', '--seed', seed, '--output', folder, ...families]);
  run(process.execPath, ['scripts/test-js.mjs', 'tests/js/reference.test', '-t', '^on '], {
    env: { ...process.env, OPLANE_FIXTURES: folder },
  });
}
