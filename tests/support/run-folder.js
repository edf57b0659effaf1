// Jest's global setup: a folder that all suites of one run share.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function makeRunFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'oplane-run-'));
  process.env.OPLANE_TEST_RUN_FOLDER = folder;
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
}
