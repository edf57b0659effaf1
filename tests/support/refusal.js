import { OplaneError } from 'oplane';
import refusalOf from './refusal.cjs';

const expectRefusal = refusalOf(OplaneError);

/** Asserts that `action` throws this OplaneError, and neither leaks nor makes the heap grow. */
export function expectEarlyRefusal(op, code, message, action) {
  const { heapBytes } = op.memory();
  expect(expectRefusal(op, code, action).message).toMatch(message);
  expect(op.memory().heapBytes).toBe(heapBytes);
}
