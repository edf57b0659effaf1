import { createRuntime } from '../../dist/oplane.js';
import { entriesFor, unaccounted } from './coverage.js';

test('every operator is in the sweep, or is left out for a reason', async () => {
  const { operators } = await createRuntime();
  expect(unaccounted([...operators, { name: 'newcomer' }])).toEqual(['newcomer']);
});

test('an unlisted elementwise operator races the peers that have its name', () => {
  const parameters = [
    { name: 'input', type: 'Tensor', positional: true },
    { name: 'order', type: 'Int', positional: true },
    { name: 'other', type: 'Tensor', positional: true },
    { name: 'alpha', type: 'Scalar', optional: true },
  ];
  const newcomer = { name: 'newComer', elementwise: true, parameters };
  const echo = (...args) => args;
  const peers = [
    { key: 'numpy', api: { new_comer: echo } },
    { key: 'tfjs', api: {} },
    { key: 'jax', api: { np: {}, nn: { newComer: echo }, lax: {} } },
    { key: 'ort', api: {} },
  ];
  const { calls } = entriesFor([newcomer], peers).find(({ name }) => name === newcomer.name);
  expect(Object.keys(calls)).toEqual(['oplane', 'numpy', 'jax']);
  expect(calls.numpy(peers[0].api, ['x', 'y'])).toEqual(['x', 1, 'y']);
  expect(unaccounted([newcomer])).toEqual([]);
});
