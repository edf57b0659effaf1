// Debian's packages: installed as root, or unpacked into a folder by anyone.
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { announce, capture, progress, succeeds, which } from './process.mjs';

export const canInstallWithApt = () => process.getuid?.() === 0 && which('apt-get') !== undefined;

/** Installs those of `packages` that the system offers. Ubuntu, for one, lacks Debian's browsers. */
export function installWithApt(packages) {
  const options = { ...progress, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  // One source that is out of reach fails this, and the others may still serve.
  succeeds('apt-get', ['update'], options);
  const offered = packages.filter((name) =>
    capture('apt-cache', ['show', name]).includes('Package:'),
  );
  if (offered.length === 0) return;
  announce(`installing ${offered.join(', ')} with apt-get`);
  succeeds('apt-get', ['install', '--yes', '--no-install-recommends', ...offered], options);
}

/** Puts the folder `path` of a package at `target`, and says whether that worked. Needs no root. */
export function unpackFromApt(name, path, target) {
  if (!which('apt-get')) return false;
  announce(`unpacking the system's package ${name} into ${target} (once)`);
  mkdirSync(dirname(target), { recursive: true });
  const cwd = mkdtempSync(`${target}-`);
  // The system's lists may be missing or stale, and only root can update those.
  mkdirSync(join(cwd, 'partial'));
  const ownState = ['-o', `Dir::State::Lists=${cwd}`, '-o', `Dir::Cache=${cwd}`];
  const step = (program, ...args) => succeeds(program, args, { ...progress, cwd });
  const archive = () => readdirSync(cwd).find((file) => file.endsWith('.deb'));

  step('apt-get', ...ownState, 'update');
  const isUnpacked =
    step('apt-get', ...ownState, 'download', name) &&
    step('dpkg-deb', '--extract', archive(), 'files');
  if (isUnpacked) renameSync(join(cwd, 'files', path), target);
  rmSync(cwd, { recursive: true });
  return isUnpacked;
}
