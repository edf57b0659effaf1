// Running programs from the build scripts. Needs nothing but Node.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Announces a step. On stderr, so that `npm pack --json` and the like stay parseable. */
export function announce(step) {
  console.error(`oplane: ${step}`);
}

/** Ends the script with one message and no stack trace. */
export function fail(message) {
  announce(message);
  process.exit(1);
}

/** False too where that cannot be told, as in a folder that the user may not enter. */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of `program` on the PATH of `env`, if it is there. */
export function which(program, env = process.env) {
  return (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(isProgram);
}

/** The system's own search of the PATH gives up at some entries that `which` passes over. */
function spawn(program, args, options) {
  const path = (!program.includes('/') && which(program, options.env)) || program;
  return spawnSync(path, args, { cwd: root, ...options });
}

/** Runs a program with its output shown, and ends the script if it fails. */
export function run(program, args, options = {}) {
  const result = spawn(program, args, { stdio: 'inherit', ...options });
  if (result.status === 0) return;
  // Output that was captured to keep a successful run quiet is the explanation now.
  for (const output of [result.stdout, result.stderr]) if (output) process.stderr.write(output);
  fail(
    `failed: ${[program, ...args].join(' ')}${result.error ? ` (${result.error.message})` : ''}`,
  );
}

/** Like `run`, but says whether the program succeeded. */
export function succeeds(program, args, options = {}) {
  return spawn(program, args, { stdio: 'inherit', ...options }).status === 0;
}

/** Options for `run` that send a program's progress to stderr. */
export const progress = { stdio: ['ignore', process.stderr, process.stderr] };

/** What a program prints, or '' if it cannot be run. */
export function capture(program, args, options = {}) {
  return spawn(program, args, { encoding: 'utf8', ...options }).stdout ?? '';
}

/** Whether `target` is missing or older than one of `sources`. */
export function isStale(target, sources) {
  const built = statSync(target, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  return sources.some((source) => statSync(source).mtimeMs > built);
}

/** Installs the npm packages that `folder` has locked, unless they are already there. */
export function installPackages(folder = root, env = process.env) {
  const installed = join(folder, 'node_modules/.package-lock.json');
  if (!isStale(installed, [join(folder, 'package-lock.json')])) return;
  announce(`installing npm packages in ${folder}`);
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  run('npm', args, { ...progress, cwd: folder, env });
}

/** Runs a program that an npm package of this repository provides. */
export function runPackage(program, args, options) {
  installPackages();
  run(join(root, 'node_modules/.bin', program), args, options);
}
