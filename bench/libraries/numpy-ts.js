import * as np from 'numpy-ts';

// The default heap cannot hold the largest input twice, which its products need.
np.configureWasm({ maxMemory: 2 ** 30 });

export const load = () => ({
  name: 'numpy-ts',
  key: 'numpy',
  api: np,
  upload({ data, dtype, shape }) {
    // Allocated by the library, so that it lies in its wasm memory and no call has to copy it in.
    const array = np.zeros(shape, dtype);
    array.data.set(data);
    return array;
  },
  download(array) {
    // A reduction over every dimension gives a number.
    if (typeof array !== 'object') return [array];
    if (!array.flags.C_CONTIGUOUS) throw new Error('numpy-ts returned a view, not a result');
    return array.data;
  },
  release: (array) => array.dispose?.(),
});
