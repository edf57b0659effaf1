import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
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
  const report = JSON.parse(command(folder, process.execPath, 'imported.mjs', '1'));
  expect(report).toHaveProperty('bits');
  return report;
}

/** Copies the site to `name`, with a URL on `origin` in place of each of the package's names. */
export function copySite(folder, name, origin) {
  const installed = '/node_modules/oplane';
  const { exports } = JSON.parse(readFileSync(join(folder, installed, 'package.json')));
  const source = readFileSync(join(folder, 'site/run.js'), 'utf8').replace(
    /'oplane(.*?)'/g,
    (_, subpath) => `'${origin}${posix.join(installed, exports[`.${subpath}`].import)}'`,
  );
  cpSync(join(folder, 'site'), join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, 'run.js'), source);
}

/** What a page of the site comes to show. Closes the page. */
export async function reportOn(page) {
  const report = JSON.parse(await page.textContent('output', { timeout: 50_000 }));
  await page.close();
  return report;
}

/** The first URL that a server's process prints. */
export function addressOf(server) {
  return new Promise((resolve, reject) => {
    server.once('exit', () => reject(new Error('the server ended before it listened')));
    server.stdout.on('data', (text) => {
      const match = /http:\S+/.exec(stripVTControlCharacters(String(text)));
      if (match) resolve(match[0]);
    });
  });
}

/** Ends a server's process, and waits for that. */
export const stop = async (server) => server?.kill() && once(server, 'exit');

/** Runs the example that was installed with the package, on the tone it makes. */
export function expectExampleToRun(folder) {
  const example = 'node_modules/oplane/js/examples/five-operators.mjs';
  // The tone's first sample is 0.9, and log(1.9) is 0.64185.
  const expected = /8000 frames[^]*Phase 1[^]*Phase 2[^]*log1p\): 8000 values\n.*0\.641[89]/;
  expect(command(folder, process.execPath, example)).toMatch(expected);
}
