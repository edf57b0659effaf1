import fc from 'fast-check';
import ndarray from 'ndarray';
import { createRuntime } from 'oplane';
import { fromNdarray, toNdarray } from 'oplane/interop';
import { expectEarlyRefusal } from '../support/refusal.js';

const op = await createRuntime();
const ramp = (length) => Array.from({ length }, (_, i) => i);

/** The elements, by ndarray's own indexing. */
function nested(view, ...at) {
  if (at.length === view.shape.length) return view.get(...at);
  return ramp(view.shape[at.length]).map((i) => nested(view, ...at, i));
}

test('any view keeps its values and strides, there and back', () => {
  const three = (item) => fc.tuple(item, item, item);
  const views = fc
    .tuple(
      three(fc.nat(2)),
      three(fc.nat(2)),
      three(fc.constantFrom(1, 2, -1, -2)),
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      three(fc.constantFrom(null, null, 0)),
    )
    .map(([lo, more, step, axes, pick]) =>
      ndarray(Int16Array.from(ramp(300)), [5, 6, 7], undefined, 11)
        .lo(...lo)
        .hi(...more.map((n) => n + 1))
        .step(...step)
        .transpose(...axes)
        .pick(...pick),
    );
  const holds = (view) => {
    const tensor = fromNdarray(op, view);
    expect([tensor.dtype, tensor.toArray()]).toEqual(['int16', nested(view)]);
    const stepping = (strides) => strides.filter((_, dim) => view.shape[dim] > 1);
    expect(stepping(tensor.strides)).toEqual(stepping(view.stride));
    expect(nested(toNdarray(ndarray, tensor))).toEqual(nested(view));
  };
  fc.assert(fc.property(views, holds), { seed: 1, numRuns: 300 });
});

test.each([
  ['an array', [0, 0.1, 0.2], 'float64', [0.2, 0.1]],
  ['an array of booleans', [true, false, true], 'bool', [true, false]],
  ['a store with get', { length: 3, get: (i) => i / 10, set() {} }, 'float64', [0.2, 0.1]],
  ['a Buffer', Buffer.from([1, 2, 3]), 'uint8', [3, 2]],
  ['clamped bytes', Uint8ClampedArray.of(1, 2, 3), 'uint8', [3, 2]],
  ['bigints', BigUint64Array.of(1n, 2n, 2n ** 64n - 1n), 'uint64', [2n ** 64n - 1n, 2n]],
])('over %s', (_, data, dtype, values) => {
  const tensor = fromNdarray(op, ndarray(data, [3]).lo(1).step(-1));
  expect([tensor.dtype, tensor.toArray()]).toEqual([dtype, values]);
});

test('broadcast and empty views', () => {
  const data = Float32Array.of(1, 2, 3);
  expect(fromNdarray(op, ndarray(data, [2, 2], [0, 1], 1)).toArray()).toEqual([
    [2, 3],
    [2, 3],
  ]);
  expect(fromNdarray(op, ndarray(data, [3, 1]).lo(3).step(-1)).shape).toEqual([0, 1]);
  expect(toNdarray(ndarray, op.zeros([0, 2])).shape).toEqual([0, 2]);
});

test('only what a view reaches is copied', async () => {
  const small = await createRuntime({ maxMemory: 2 ** 21 });
  const row = ndarray(new Float64Array(2 ** 20).fill(1), [1024, 1024]).pick(500, null);
  expect(fromNdarray(small, row).sum().item()).toBe(1024);
});

test('refusals', () => {
  const half = op.ones([1], { dtype: 'float16' });
  const outside = ndarray(new Int8Array(4), [2, 3]);
  expectEarlyRefusal(op, 'INDEX_OUT_OF_RANGE', '0 to 5, and its data has 4', () =>
    fromNdarray(op, outside),
  );
  expectEarlyRefusal(op, 'INVALID_ARGUMENT', 'expected an ndarray', () => fromNdarray(op, [1, 2]));
  expectEarlyRefusal(op, 'INVALID_ARGUMENT', /^fromNdarray: /, () =>
    fromNdarray(op, ndarray(['a'])),
  );
  expectEarlyRefusal(op, 'UNSUPPORTED_DTYPE', "to('float32')", () => toNdarray(ndarray, half));
});
