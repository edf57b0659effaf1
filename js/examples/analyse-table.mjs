// Finds a table's principal components, and fits its last column to the others by least squares.
//   node analyse-table.mjs <table.npy> [how many components, or 3]
import { createRuntime } from 'oplane';
import { readNpyFile } from './npy-file.mjs';
import { runAsProgram } from './program.mjs';

/** The `count` directions in which the rows vary most, and each one's share of the variance. */
export function principalComponents(rows, count) {
  const centred = rows.sub(rows.mean({ dim: 0 }));
  const { S, Vh } = centred.svd({ fullMatrices: false });
  const directions = Vh.slice(0, 0, count);
  // Each could as well point the other way, so its largest element is made positive.
  const largest = directions.gather(1, directions.abs().argmax({ dim: 1, keepdim: true }));
  return {
    directions: directions.mul(largest.sign()),
    shares: S.div(S.norm()).square().slice(0, 0, count),
  };
}

/** The weights and the offset with which the columns of `inputs` come nearest to `target`. */
export function fit(inputs, target) {
  const [inputMeans, targetMean] = [inputs.mean({ dim: 0 }), target.mean()];
  const weights = inputs.sub(inputMeans).lstsq(target.sub(targetMean)).solution;
  const offset = targetMean.sub(inputMeans.dot(weights));
  const misses = inputs.matmul(weights).add(offset).sub(target);
  return { weights, offset, error: misses.square().mean().sqrt() };
}

const text = (values) =>
  [values.toNumbers()]
    .flat()
    .map((x) => x.toPrecision(6))
    .join(' ');

await runAsProgram(import.meta.url, async (path, count = '3') => {
  if (!/^[1-9]\d*$/.test(count)) throw new Error(`expected a number of components, not '${count}'`);
  const op = await createRuntime();
  const stored = readNpyFile(op, path, [2], '[rows, columns]');
  if (stored.dtype.startsWith('complex'))
    throw new Error(`expected real numbers, not ${stored.dtype}`);
  const table = stored.to('float64').index(stored.isfinite().all({ dim: 1 }));
  const [rows, columns] = table.shape;
  if (rows < 2 || columns < 2) {
    throw new Error(`there are ${rows} complete rows of ${columns}; expected at least 2 of 2`);
  }
  if (table.eq(table.index(0)).all().item())
    throw new Error('every row is the same; expected some to differ');
  console.log(
    `${rows} rows of ${columns}; left out for NaN or infinities: ${stored.shape[0] - rows}`,
  );

  const { directions, shares } = principalComponents(table, Number(count));
  shares.toNumbers().forEach((share, i) => {
    console.log(`component ${i + 1}, ${(100 * share).toFixed(1)} %: ${text(directions.index(i))}`);
  });
  const { weights, offset, error } = fit(table.index(':, :-1'), table.index(':, -1'));
  console.log(`weights: ${text(weights)}\noffset: ${text(offset)}\nRMS error: ${text(error)}`);
});
