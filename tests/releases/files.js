// Small files that a release writes, and what a build reads from them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { load } from './offer.js';

/** Writes a file of each format, with every dtype that the format holds, into `folder`. */
export async function writeFiles(checkout, folder) {
  const { oplane, 'oplane/io': io } = load(checkout);
  const op = await oplane.createRuntime();
  const values = op.tensor([
    [0, 1, 2.5],
    [100, 0.125, 7],
  ]);
  const sample = (dtype) =>
    (dtype.startsWith('complex') ? op.complex(values, values.neg()) : values).to(dtype);
  const { dtypes } = op.operators.find(({ name }) => name === 'clone');
  const tensorsWithout = (...lacking) => ({
    ...Object.fromEntries(dtypes.filter((d) => !lacking.includes(d)).map((d) => [d, sample(d)])),
    scalar: op.tensor(-0.5),
    empty: op.zeros([0, 3]),
    'größe/層.0': values.transpose(0, 1),
  });

  const arrays = tensorsWithout('bfloat16', 'complex32');
  const weights = tensorsWithout('complex32', 'complex128');
  const files = {
    'matrix.npy': io.writeNpy(arrays.float32),
    'scalar.npy': io.writeNpy(arrays.scalar),
    'empty.npy': io.writeNpy(arrays.empty),
    'stored.npz': io.writeNpz(arrays),
    'deflated.npz': io.writeNpz(arrays, { compress: true }),
    'weights.safetensors': io.writeSafetensors(weights, { metadata: { format: 'pt', ключ: '値' } }),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
}

/** The dtype, shape and bits of each tensor in each file of `folder`, and any metadata. */
export async function fileOffer(checkout, folder) {
  const { oplane, 'oplane/io': io } = load(checkout);
  const op = await oplane.createRuntime();
  const describe = (tensors) =>
    Object.entries(tensors).map(([name, tensor]) => {
      const hex = Buffer.from(tensor.toTypedArray().buffer).toString('hex');
      return `${name}: ${tensor.dtype} [${tensor.shape}] ${hex}`.trim();
    });
  const readers = {
    '.npy': (bytes) => describe({ array: io.readNpy(op, bytes) }),
    '.npz': (bytes) => describe(io.readNpz(op, bytes)),
    '.safetensors': (bytes) => [
      ...describe(io.readSafetensors(op, bytes)),
      JSON.stringify(io.readSafetensorsMetadata(bytes)),
    ],
  };
  const names = readdirSync(folder).filter((name) => extname(name) in readers);
  return Object.fromEntries(
    names.map((name) => [`file ${name}`, readers[extname(name)](readFileSync(join(folder, name)))]),
  );
}
