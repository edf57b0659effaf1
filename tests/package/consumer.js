import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { NEWEST_NODE, nodeEnvironment } from '../../scripts/lib/toolchain.mjs';
import { command, commandWith } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';

/** Like `command`, but `node` is the newest release. */
export const withNewestNode = () => commandWith(nodeEnvironment(NEWEST_NODE));

/** Makes `folder` a project with the files of consumer/, and installs oplane from `source`. */
export function installInto(folder, source) {
  cpSync(join(root, 'tests/package/consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  command(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
}

/** Packs the package as it was last built into `folder`, and returns the tarball's path. */
export function packInto(folder) {
  const pack = ['pack', '--ignore-scripts', '--json', '--pack-destination', folder];
  const [{ filename }] = Object.values(JSON.parse(command(root, 'npm', ...pack)));
  return join(folder, filename);
}

/** Gives the enclosing tests a project outside the checkout, with the tarball installed. */
export function projectWithTarball() {
  const folder = temporaryFolder();
  beforeAll(() => installInto(folder, packInto(folder)));
  return folder;
}

/** The workload's report in this Node on one thread, which every other host must match. */
export function referenceReport(folder) {
  return JSON.parse(command(folder, process.execPath, 'imported.mjs', '1'));
}

/** Runs the example that was installed with the package, on the tone it makes. */
export function expectExampleToRun(folder) {
  const example = 'node_modules/oplane/js/examples/five-operators.mjs';
  // The tone's first sample is 0.9, and log(1.9) is 0.64185.
  const expected = /8000 frames[^]*Phase 1[^]*Phase 2[^]*log1p\): 8000 values\n.*0\.641[89]/;
  expect(command(folder, process.execPath, example)).toMatch(expected);
}
