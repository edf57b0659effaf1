import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * Calls `main` with a file's path and any further arguments, unless the module was imported.
 * An error is reported as that file's, unless it has a `path` of its own.
 */
export async function runAsProgram(moduleUrl, main) {
  const [, script = '', path, ...rest] = process.argv;
  if (!existsSync(script) || realpathSync(script) !== fileURLToPath(moduleUrl)) return;
  try {
    if (path === undefined) throw new Error('expected the path of a file');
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
  return op.tensor(new Float32Array(new Uint8Array(file).buffer)).reshape(shape);
}
