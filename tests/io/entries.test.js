// oplane/io and oplane/interop as Node loads them. tests/interop has the same for a browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';

test.each([
  ['module', 'await import'],
  ['commonjs', 'require'],
])("a %s program gets the main entry's OplaneError from them", (type, load) => {
  const program = `(async () => {
    const { createRuntime, OplaneError } = ${load}('oplane');
    const op = await createRuntime();
    for (const call of [(${load}('oplane/io')).readNpy, (${load}('oplane/interop')).fromOnnx]) {
      try { call(op, new Uint8Array(1)); } catch (e) { console.log(e.constructor === OplaneError, e.code); }
    }
  })()`;
  const output = command(root, process.execPath, `--input-type=${type}`, '--eval', program);
  expect(output).toBe('true BAD_FILE\ntrue INVALID_ARGUMENT\n');
});

test.each(['js', 'cjs', 'browser.js'])('oplane.%s holds neither', (extension) => {
  const main = readFileSync(join(root, `dist/oplane.${extension}`), 'utf8');
  expect(main.match(/readNpy|fromOnnx|oplane-io|oplane-interop/)).toBeNull();
});
