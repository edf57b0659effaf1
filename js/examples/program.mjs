import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Calls `main` with a file's path and any further arguments, unless the module was imported. */
export async function runAsProgram(moduleUrl, main) {
  const [, script = '', path, ...rest] = process.argv;
  if (!existsSync(script) || realpathSync(script) !== fileURLToPath(moduleUrl)) return;
  try {
    if (path === undefined) throw new Error('expected the path of a file');
    await main(path, ...rest);
  } catch (error) {
    console.error(`${path ?? basename(script)}: ${error.message}`);
    process.exitCode = 1;
  }
}
