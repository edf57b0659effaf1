import { getThreadsCount, setThreadsCount } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';

export async function load({ threads = 1 } = {}) {
  tf.enableProdMode();
  setThreadsCount(threads);
  if (!(await tf.setBackend('wasm'))) throw new Error('the wasm backend of tfjs did not start');
  if (getThreadsCount() < threads) throw new Error('tfjs did not start its threads');
  return {
    name: 'tfjs',
    key: 'tfjs',
    api: tf,
    // It has no uint8, and keeps pixels as int32.
    upload: ({ data, dtype, shape }) =>
      dtype === 'uint8' ? tf.tensor(Int32Array.from(data), shape) : tf.tensor(data, shape, dtype),
    download: (tensor) => tensor.dataSync(),
    release: (tensor) => tensor.dispose(),
  };
}
