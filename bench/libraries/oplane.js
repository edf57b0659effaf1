// By path: this folder is a package of its own, in which the name does not resolve.
import { createRuntime } from '../../dist/oplane.js';

export async function loadOplane(name, options = {}) {
  const op = await createRuntime(options);
  if (op.threads < options.threads) throw new Error(`oplane started only ${op.threads} thread(s)`);
  return {
    name,
    key: 'oplane',
    api: op,
    upload: ({ data, dtype, shape }) => op.tensor(data, { dtype, shape }),
    download(tensor) {
      const storage = tensor.toTypedArray();
      return tensor.dtype === 'float16' ? new Float16Array(storage.buffer) : storage;
    },
    release: (tensor) => tensor.dispose(),
  };
}
