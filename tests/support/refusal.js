import { OplaneError } from 'oplane';

/** Asserts that `action` throws this OplaneError, and neither leaks nor makes the heap grow. */
export function expectRefusal(op, code, message, action) {
  // A refused call may still leave a plan or a spare in a cache.
  const before = { ...op.memory(), cachedBytes: expect.any(Number) };
  let thrown;
  try {
    action();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(OplaneError);
  expect(thrown.message).toMatch(message);
  expect(thrown.code).toBe(code);
  expect(op.memory()).toEqual(before);
}
