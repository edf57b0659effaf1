// Installs from conda-forge into a per-user cache that all checkouts and git installs share.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { announce, fail, progress, succeeds, which } from './process.mjs';

export const cache = resolve(process.env.OPLANE_CACHE || join(homedir(), '.cache/oplane'));

/** Each pinned package's version, and the packages that share its prefix. */
export const PINS = {
  emscripten: ['4.0.9', 'cmake', 'ninja', 'simde'],
  // conda-forge's Emscripten brings Binaryen 117, which is too old for its own -O3 link.
  binaryen: ['121'],
  'clang-tools': ['22.1.0'],
  ruff: ['0.16.9'],
  // The rest only where the machine has none.
  cmake: ['4', 'ninja', 'simde'],
  nodejs: ['26'],
  gxx: ['14', 'gtest', 'gmock'],
  ccache: ['4'],
  firefox: ['157', 'gtk3', 'alsa-lib', 'dbus'],
  bun: ['1.3.11'],
  deno: ['2.8.0'],
};

export const findConda = () => ['micromamba', 'mamba', 'conda'].find((program) => which(program));

const prefixOf = (name) => join(cache, `${name}-${PINS[name][0]}`);

/** The prefix of a pinned package, if it is installed. */
export function installedPrefix(name) {
  const prefix = prefixOf(name);
  return existsSync(prefix) && !existsSync(`${prefix}.unfinished`) ? prefix : undefined;
}

/** The prefix of a pinned package, which is installed on first use, if that can be done. */
export function tryCondaPrefix(name) {
  const conda = findConda();
  if (installedPrefix(name) || !conda) return installedPrefix(name);

  const [version, ...companions] = PINS[name];
  const prefix = prefixOf(name);
  const unfinished = `${prefix}.unfinished`;
  announce(`installing ${name} ${version} from conda-forge into ${prefix} (once)`);
  mkdirSync(cache, { recursive: true });
  writeFileSync(unfinished, '');
  rmSync(prefix, { recursive: true, force: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--prefix', prefix, ...channel, `${name}=${version}`];
  if (!succeeds(conda, [...args, ...companions], progress)) return undefined;
  rmSync(unfinished);
  return prefix;
}

/** Ends the script, and says why a pinned package is not installed. */
export function failWithout(name) {
  const needed = `${name} ${PINS[name][0]} is needed`;
  if (findConda()) fail(`${needed}, and ${findConda()} could not install it; its reason is above`);
  fail(
    `${needed}, and there is no micromamba or conda to install it with. ` +
      'Run this, open a new shell and try again:\n  "${SHELL}" <(curl -L micro.mamba.pm/install.sh)',
  );
}

/** The prefix of a pinned package, which is installed on first use. */
export const condaPrefix = (name) => tryCondaPrefix(name) ?? failWithout(name);

/** `env` with the programs of a prefix first on its PATH. */
export function withPrefix(prefix, env = process.env) {
  return { ...env, PATH: join(prefix, 'bin') + delimiter + env.PATH };
}
