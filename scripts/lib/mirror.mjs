// A second copy of the checkout, in which a script may change the sources.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { capture, installPackages, root } from './process.mjs';

/** Makes `folder` match the working tree. Files that already do are left, and are not rebuilt. */
export function mirrorCheckout(folder) {
  const listing = capture('git', ['ls-files', '--cached', '--others', '--exclude-standard']);
  const files = listing.split('\n').filter((file) => file && existsSync(join(root, file)));

  const manifest = join(folder, 'mirrored.txt');
  const earlier = existsSync(manifest) ? readFileSync(manifest, 'utf8').split('\n') : [];
  for (const file of earlier) {
    if (!files.includes(file)) rmSync(join(folder, file), { force: true });
  }
  for (const file of files) {
    const [from, to] = [join(root, file), join(folder, file)];
    if (existsSync(to) && readFileSync(to).equals(readFileSync(from))) continue;
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
  }
  writeFileSync(manifest, files.join('\n'));

  // The packages are shared, and a newer lock file would have them installed again.
  installPackages();
  const packages = join(folder, 'node_modules');
  if (!existsSync(packages)) symlinkSync(join(root, 'node_modules'), packages);
  utimesSync(join(folder, 'package-lock.json'), 0, 0);
}
