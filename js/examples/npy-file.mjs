// Lets the examples take their input from NumPy.
import { readFileSync } from 'node:fs';
import { readNpy } from 'oplane/io';

export const isNpy = (path) => /\.npy$/i.test(path);

/** The array in an .npy file, whose number of dimensions must be one of `ranks`. */
export function readNpyFile(op, path, ranks, expected) {
  const array = readNpy(op, readFileSync(path));
  if (ranks.includes(array.ndim)) return array;
  throw new Error(`the array has shape [${array.shape.join(', ')}]; expected ${expected}`);
}
