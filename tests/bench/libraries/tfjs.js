import { setThreadsCount } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';

export async function load() {
  tf.enableProdMode();
  setThreadsCount(1);
  if (!(await tf.setBackend('wasm'))) throw new Error('the wasm backend of tfjs did not start');
  return {
    name: 'tfjs',
    key: 'tfjs',
    api: tf,
    upload: ({ data, dtype, shape }) => tf.tensor(data, shape, dtype),
    download: (tensor) => tensor.dataSync(),
    release: (tensor) => tensor.dispose(),
  };
}
