import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';

// As in a user's shell: `npm test` exports its own settings, which would steer a nested npm.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$|JEST_)/.test(name)),
);

/** Runs a program in `cwd` and returns what it printed. Throws with its output if it fails. */
export function command(cwd, program, ...args) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/** The path of a program among this repository's development dependencies. */
export const tool = (name) => join(root, 'node_modules/.bin', name);
