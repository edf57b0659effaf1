// Keeps the table of `npm run test:faults` in step with the sources.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { FAULTS } from './faults.js';

test.each(FAULTS)('there is one place where $name', ({ file, text, caughtBy }) => {
  expect(readFileSync(join(root, file), 'utf8').split(text).length - 1).toBe(1);
  expect(existsSync(join(root, caughtBy))).toBe(true);
});
