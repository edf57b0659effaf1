import { createRuntime } from '../../dist/oplane.js';
import { unaccounted } from './coverage.js';

test('every operator is in the sweep, or is left out for a reason', async () => {
  const { operators } = await createRuntime();
  expect(unaccounted([...operators, { name: 'newcomer' }])).toEqual(['newcomer']);
});
