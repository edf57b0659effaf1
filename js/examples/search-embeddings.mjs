// Finds the stored embeddings nearest to a text's: mean pooling, normalising, cosine scores, top k.
//   node search-embeddings.mjs <embeddings> <the query's token vectors> [raw's width, or 384]
// Each file is a matrix in .npy, or raw float32 rows.
import { createRuntime } from 'oplane';
import { isNpy, readNpyFile } from './npy-file.mjs';
import { readFloat32, runAsProgram } from './program.mjs';

/**
 * Plans a search of `index`, [count, width] and normalised, for `tokens`, [length, width], whose
 * `mask` is 0 at padding. A run gives the best scores as `values`, and their rows as `indices`.
 */
export function planSearch(op, index, tokens, mask, { k = 10 } = {}) {
  return op.plan(
    (tokens, mask) => {
      const mean = tokens.T.mul(mask)
        .sum({ dim: 1 })
        .div(mask.sum().clamp({ min: 1 }));
      return index.matmul(mean.normalize({ dim: 0 })).topk(Math.min(k, index.shape[0]));
    },
    [tokens, mask],
  );
}

function readRows(op, path, rawWidth) {
  try {
    if (!isNpy(path)) return readFloat32(op, path, [-1, rawWidth]);
    const rows = readNpyFile(op, path, [1, 2], '[rows, width] or [width]');
    return rows.to('float32').reshape([-1, rows.shape.at(-1)]);
  } catch (error) {
    throw Object.assign(error, { path });
  }
}

await runAsProgram(import.meta.url, async (path, queryPath, width = '384') => {
  if (queryPath === undefined) throw new Error('expected the path of a query too');
  const op = await createRuntime();
  // With rows of length 1, a dot product is a cosine.
  const index = readRows(op, path, Number(width)).normalize();
  const tokens = readRows(op, queryPath, index.shape[1]);
  if (tokens.shape[1] !== index.shape[1]) {
    throw new Error(`the query has width ${tokens.shape[1]}; expected ${index.shape[1]}`);
  }
  const { values, indices } = planSearch(op, index, tokens, op.ones([tokens.shape[0]])).run();
  const scores = values.toArray();
  indices.toArray().forEach((row, i) => console.log(`row ${row}: ${scores[i].toFixed(4)}`));
});
