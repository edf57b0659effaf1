import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * Calls `main` with the program's arguments, unless the module was imported.
 * An error is reported under the first, such as a file's path, unless it has a `path` of its own.
 */
export async function runAsProgram(moduleUrl, main, expected = 'the path of a file') {
  const [, script = '', path, ...rest] = process.argv;
  if (!existsSync(script) || realpathSync(script) !== fileURLToPath(moduleUrl)) return;
  try {
    if (path === undefined) throw new Error(`expected ${expected}`);
    await main(path, ...rest);
  } catch (error) {
    console.error(`${error.path ?? path ?? basename(script)}: ${error.message}`);
    process.exitCode = 1;
  }
}

/** A file of raw float32 as a tensor. One size of `shape` may be -1. */
export function readFloat32(op, path, shape) {
  const file = readFileSync(path);
  if (file.length % 4 !== 0) throw new Error(`${file.length} bytes are not whole float32 values`);
  return op.tensor(file).view('float32').view(shape);
}
