// One build of the demo for a whole run of Jest, made by the first suite that asks for it.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../../../scripts/lib/process.mjs';
import { command, tool } from '../../support/command.js';

/** Where the page is within `site`: the demo must work from any sub-path. */
export const PAGE = '/sub/path/index.html';

const folder = () => process.env.OPLANE_TEST_RUN_FOLDER;
export const siteFolder = () => join(folder(), 'demo');

function build(report) {
  let failure = '';
  try {
    command(root, tool('vite'), 'build', 'web-demo', '--outDir', join(siteFolder(), 'sub/path'));
  } catch (error) {
    failure = error.message;
  }
  writeFileSync(`${report}.part`, failure);
  renameSync(`${report}.part`, report);
}

export async function buildDemo() {
  const report = join(folder(), 'demo.report');
  try {
    // Of the suites that run together, only one can make the folder.
    mkdirSync(siteFolder());
    build(report);
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
  }
  while (!existsSync(report)) await setTimeout(50);
  const failure = readFileSync(report, 'utf8');
  if (failure) throw new Error(failure);
}
