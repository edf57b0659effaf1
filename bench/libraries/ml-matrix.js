import * as ml from 'ml-matrix';

/** It has no batches, so a stack of matrices is an array of them. */
function upload({ data, shape }) {
  const [rows, columns] = shape.slice(-2);
  const at = (i) =>
    ml.Matrix.from1DArray(
      rows,
      columns,
      data.subarray(i * rows * columns, (i + 1) * rows * columns),
    );
  return shape.length === 2 ? at(0) : Array.from({ length: shape[0] }, (_, i) => at(i));
}

export const load = () => ({
  name: 'ml-matrix',
  key: 'ml',
  api: ml,
  upload,
  download: (result) =>
    Float64Array.from([result].flat().flatMap((each) => each.to1DArray?.() ?? each)),
  release: () => {},
});
