// The caller's side of `write` and `readInto`.
import type { Layout } from '../bridge/layout.ts';
import { checkAttached, refuseValue, tagOf } from '../checks.ts';
import { OplaneError } from '../errors.ts';
import { partsOf, type StorageArray, storageOf, type TypedArray } from './dtypes.ts';
import { dtypeOfArray } from './pack.ts';

/** `array` as the storage of a tensor of that layout, which it must fit exactly. */
export function asStorage(
  caller: string,
  array: TypedArray,
  { dtype, size }: Layout,
): StorageArray {
  const Storage = storageOf(dtype);
  let storage = array as StorageArray;
  if (!(array instanceof Storage)) {
    const own = dtypeOfArray(array) ?? refuseValue(caller, 'array', array, 'a typed array');
    if (own !== dtype && tagOf(array) !== Storage.name) {
      const problem = `'array' is a ${tagOf(array)}; expected a ${Storage.name} for ${dtype}`;
      throw new OplaneError('UNSUPPORTED_DTYPE', `${caller}: ${problem}`);
    }
    // A Float16Array's bits are wanted, not its values.
    if (own === 'float16') {
      storage = new Storage(array.buffer as ArrayBuffer, array.byteOffset, array.length);
    }
  }
  checkAttached(caller, 'array', storage);
  const length = size * partsOf(dtype);
  if (storage.length === length) return storage;
  const problem = `'array' has length ${storage.length}; expected ${length}`;
  throw new OplaneError('SHAPE_MISMATCH', `${caller}: ${problem}`);
}
