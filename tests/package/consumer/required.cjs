// Run by the consumer's own Jest, in its default environment and in jsdom.
const { createRuntime, OplaneError } = require('oplane');

test('runs an operator and throws its own errors', async () => {
  const op = await createRuntime();
  const x = op.tensor(Int32Array.of(1, 2, 4));
  expect(op.bitwiseOr(x, 8).toArray()).toEqual([9, 10, 12]);
  expect(() => x.reshape([2])).toThrow(OplaneError);
  expect(OplaneError.name).toBe('OplaneError');
});
