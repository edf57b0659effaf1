import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';

/** Makes `folder` a project with the files of consumer/, and installs oplane from `source`. */
export function installInto(folder, source) {
  cpSync(join(root, 'tests/package/consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  command(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
}

/** Runs the example that was installed with the package, on the tone it makes. */
export function expectExampleToRun(folder) {
  const example = 'node_modules/oplane/js/examples/five-operators.mjs';
  // The tone's first sample is 0.9, and log(1.9) is 0.64185.
  const expected = /8000 frames[^]*Phase 1[^]*Phase 2[^]*log1p\): 8000 values\n.*0\.641[89]/;
  expect(command(folder, process.execPath, example)).toMatch(expected);
}
