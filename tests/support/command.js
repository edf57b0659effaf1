import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';

// Jest cannot time out a test that is blocked on a program.
const TIMEOUT = 30 * 60_000;

/** `command`, with the variables of `environment`. */
export function commandWith(environment) {
  // As in a user's shell: `npm test` exports its own settings, which would steer a nested npm.
  const env = Object.fromEntries(
    Object.entries(environment).filter(([name]) => !/^(npm_|INIT_CWD$|NODE_ENV$|JEST_)/.test(name)),
  );
  return (cwd, program, ...args) => {
    const options = { cwd, env, encoding: 'utf8', timeout: TIMEOUT };
    const { status, error, stdout, stderr } = spawnSync(program, args, options);
    if (status !== 0) throw error ?? new Error(`${program} ${args.join(' ')}\n${stdout}${stderr}`);
    return stdout;
  };
}

/** Runs a program in `cwd` and returns what it printed. Throws with its output if it fails. */
export const command = commandWith(process.env);

/** The path of a program among this repository's development dependencies. */
export const tool = (name) => join(root, 'node_modules/.bin', name);
