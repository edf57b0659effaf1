import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new folder outside the checkout, removed after the enclosing tests. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'oplane-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
