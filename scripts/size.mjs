// Prints what a browser downloads, gzipped, and fails above the limit. Needs a full build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { fail, root } from './lib/process.mjs';

const LIMIT = 420_000;

const print = (name, bytes) => console.log(name.padEnd(24) + `${(bytes / 1000).toFixed(1)} KB`);

let total = 0;
for (const file of ['dist/oplane.browser.js', 'dist/oplane.wasm']) {
  const bytes = gzipSync(readFileSync(join(root, file)), { level: 9 }).length;
  print(file, bytes);
  total += bytes;
}
print('total, gzipped', total);
print('limit', LIMIT);
if (total > LIMIT) fail(`the download is ${total - LIMIT} bytes over its limit`);
