import { checkAttached, checkLength, LONGEST_QUOTE, tagOf } from '../checks.ts';
import type { StorageArray } from './dtypes.ts';

type Fields = Record<string, unknown>;

// A Buffer's own `slice` does not copy.
const { slice } = Uint8Array.prototype;

/** Whether it is an object literal, of any realm. */
export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Copies typed arrays, and makes frozen copies of arrays and plain objects, at any depth. */
export function snapshot(caller: string, options: Fields): Fields {
  const copies = new Map<unknown, Fields>();
  const copyOf = (value: unknown, name: string): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (ArrayBuffer.isView(value) && tagOf(value) !== 'DataView') {
      checkAttached(caller, name, value as StorageArray);
      return slice.call(value);
    }
    if (Array.isArray(value)) checkLength(caller, name, value.length);
    else if (!isPlain(value)) return value;
    const copy = copies.get(value) ?? (Array.isArray(value) ? [...value] : { ...value });
    copies.set(value, copy as Fields);
    return copy;
  };

  const root = copyOf(options, 'options') as Fields;
  // This loop also reaches the copies that it adds, so no depth can overflow the stack.
  for (const copy of copies.values()) {
    checkLength(caller, 'options', copies.size);
    for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key], key.slice(0, LONGEST_QUOTE));
    Object.freeze(copy);
  }
  return root;
}
