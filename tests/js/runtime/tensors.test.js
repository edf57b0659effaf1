const util = require('node:util');
const vm = require('node:vm');
const { createRuntime } = require('oplane');
const { ALL, DTYPES, valuesOf } = require('../support/dtypes');
const { expectRefusal, iota } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

describe('op.tensor', () => {
  test.each([
    ['numbers', [1, 2], 'float32'],
    ['bigints', [1n, -2n], 'int64'],
    ['booleans', [true, false], 'bool'],
    ['complex numbers', [{ re: 1, im: -2 }], 'complex64'],
    ['a number', 1.5, 'float32'],
    ['a bigint', 2n ** 62n + 1n, 'int64'],
    ['a boolean', true, 'bool'],
    ['a complex number', { re: 0.5, im: 2 }, 'complex64'],
    ['nothing', [], 'float32'],
    ['empty rows', [[], []], 'float32'],
  ])('infers the dtype of %s and gives them back', (_, data, dtype) => {
    const t = op.tensor(data);
    expect(t.dtype).toBe(dtype);
    expect(t.toArray()).toEqual(data);
  });

  test('takes its shape from nested arrays', () => {
    const t = op.tensor([[[1, 2, 3]], [[4, 5, 6]]]);
    expect([t.shape, t.strides, t.ndim, t.size]).toEqual([[2, 1, 3], [3, 3, 1], 3, 6]);
  });

  test('makes a scalar rank 0', () => {
    const t = op.tensor(7);
    expect([t.shape, t.strides, t.ndim, t.size, t.item()]).toEqual([[], [], 0, 1, 7]);
  });

  test.each([
    [Int8Array, 'int8'],
    [Int16Array, 'int16'],
    [Int32Array, 'int32'],
    [BigInt64Array, 'int64'],
    [Uint8Array, 'uint8'],
    [Uint8ClampedArray, 'uint8'],
    [Uint16Array, 'uint16'],
    [Uint32Array, 'uint32'],
    [BigUint64Array, 'uint64'],
    [Float32Array, 'float32'],
    [Float64Array, 'float64'],
  ])('reads a subarray of a %p from another realm as %s', ({ name }, dtype) => {
    const values = name.startsWith('Big') ? [1n, 2n, 3n, 4n] : [1, 2, 3, 4];
    const t = op.tensor(vm.runInNewContext(name).from(values).subarray(1, 3));
    expect([t.dtype, t.toArray()]).toEqual([dtype, values.slice(1, 3)]);
  });

  test('reads a pooled Buffer', () => {
    expect(op.tensor(Buffer.from('abc')).toArray()).toEqual([97, 98, 99]);
  });

  test('copies its data', () => {
    const data = Float32Array.of(1, 2);
    const t = op.tensor(data);
    data[0] = 9;
    t.toTypedArray()[1] = 9;
    expect(t.toArray()).toEqual([1, 2]);
  });

  test.each([
    ['float16', Uint16Array.of(0x3c00, 0xc000), [1, -2]],
    ['bfloat16', Uint16Array.of(0x3f80, 0xc000), [1, -2]],
    ['complex32', Uint16Array.of(0x3c00, 0xc000), [{ re: 1, im: -2 }]],
    ['complex64', Float32Array.of(1, -2), [{ re: 1, im: -2 }]],
    ['complex128', Float64Array.of(0.1, -2), [{ re: 0.1, im: -2 }]],
    ['bool', Uint8Array.of(0, 1, 2, 255), [false, true, true, true]],
  ])('takes the storage type of %s as storage', (dtype, data, values) => {
    expect(op.tensor(data, { dtype }).toArray()).toEqual(values);
  });

  test('treats every non-zero byte of a bool alike', () => {
    const t = op.tensor(Uint8Array.of(0, 1, 2, 255), { dtype: 'bool' });
    expect(t.to('int32').toArray()).toEqual([0, 1, 1, 1]);
  });

  test.each([
    ['float16', Float32Array.of(1, -2), [1, -2]],
    ['float16', Float64Array.of(1 + 2 ** -11 + 2 ** -30), [1.0009765625]],
    ['int8', Float32Array.of(1.9, -1.9, 300, NaN), [1, -1, 127, 0]],
    ['int64', Int16Array.of(-3), [-3n]],
    ['float64', BigInt64Array.of(-3n), [-3]],
    ['complex64', Int8Array.of(3), [{ re: 3, im: 0 }]],
    ['bool', Float32Array.of(0, 0.5), [false, true]],
    ['float64', [0.1], [0.1]],
    ['float32', [2n ** 60n + 2n ** 36n + 1n], [2 ** 60 + 2 ** 37]],
    ['int32', [2 ** 24 + 1], [2 ** 24 + 1]],
    ['uint64', [2n ** 64n - 1n], [2n ** 64n - 1n]],
  ])('converts other data to %s by value', (dtype, data, values) => {
    expect(op.tensor(data, { dtype }).toArray()).toEqual(values);
  });

  test('refuses cyclic arrays and detached buffers', () => {
    const cyclic = [];
    cyclic.push(cyclic);
    const detached = Float32Array.of(1);
    structuredClone(detached, { transfer: [detached.buffer] });
    for (const data of [cyclic, detached]) {
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.tensor(data));
    }
  });

  test('follows strides and an offset, counted in elements', () => {
    const data = Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7);
    const read = (options) => op.tensor(data, options).toArray();
    expect(read({ shape: [2, 2], strides: [1, 3], offset: 1 }).flat()).toEqual([1, 4, 2, 5]);
    expect(read({ shape: [3], strides: [-2], offset: 7 })).toEqual([7, 5, 3]);
    expect(read({ shape: [1], strides: [1], offset: 2, dtype: 'complex64' })).toEqual([
      { re: 4, im: 5 },
    ]);
  });

  test.each(
    [
      ['ragged rows', [[1, 2], [3]]],
      ['a row beside a number', [1, [2]]],
      ['strings', ['1']],
      ['a hole', [1, undefined]],
      ['null', null],
      ['bytes that end inside an element', new ArrayBuffer(6), { dtype: 'float32' }],
      ['rank 9', [[[[[[[[[1]]]]]]]]]],
      ['a shape with too many elements', [1, 2, 3], { shape: [2, 2] }],
      ['a shape with too few elements', [1, 2, 3], { shape: [2] }],
      ['an integer out of range', [256], { dtype: 'uint8' }],
      ['a bigint out of range', [2n ** 63n]],
      ['NaN as an integer', [NaN], { dtype: 'int32' }],
      ['a complex number as a real one', [{ re: 1, im: 2 }], { dtype: 'float32' }],
      ['a fractional extent', [1, 2, 3], { shape: [1.5, 2] }],
      ['an unknown dtype', [1], { dtype: 'float' }],
      ['an unknown option', [1], { size: [1] }],
      ['half a complex number', new Float32Array(3), { dtype: 'complex64' }],
      ['strides past the end', new Float32Array(4), { shape: [3], strides: [2] }],
      ['strides before the start', new Float32Array(4), { shape: [2], strides: [-1] }],
      ['strides that wrap 32 bits', new Float32Array(4), { shape: [2], strides: [2 ** 32] }],
      ['an offset past the end', new Float32Array(4), { shape: [2], strides: [1], offset: 3 }],
      ['too few strides', new Float32Array(4), { shape: [2, 2], strides: [1] }],
    ].map(([label, data, options]) => ({ label, data, options })),
  )('refuses $label', ({ data, options }) => {
    expectRefusal(op, expect.any(String), () => op.tensor(data, options));
  });
});

describe('creation', () => {
  test('is float32 by default', () => {
    for (const t of [op.empty([2, 3]), op.zeros([2, 3]), op.ones([2, 3])]) {
      expect([t.dtype, t.shape, t.strides]).toEqual(['float32', [2, 3], [3, 1]]);
    }
  });

  test.each(ALL)('fills %s', (dtype) => {
    const values = (t) => t.to('float64').toArray();
    op.ones([3], { dtype }).dispose();
    expect(values(op.zeros([3], { dtype }))).toEqual([0, 0, 0]);
    expect(values(op.ones([3], { dtype }))).toEqual([1, 1, 1]);
    expect(values(op.full([2], 5, { dtype }))).toEqual(dtype === 'bool' ? [1, 1] : [5, 5]);
    const storage = op.empty([3], { dtype }).toTypedArray();
    expect(storage.constructor.name).toBe(DTYPES[dtype].Storage.name);
    expect(storage).toHaveLength(3 * DTYPES[dtype].parts);
  });

  test.each([2, 2.5, 2n, true, { re: 1, im: 2 }])(
    'full infers from %p as op.tensor does',
    (value) => {
      const t = op.full([2], value);
      expect([t.dtype, t.toArray()]).toEqual([op.tensor(value).dtype, [value, value]]);
    },
  );

  test.each([[[-1]], [[1.5]], [[NaN]], [['2']], [Array(9).fill(1)]])(
    'refuses the shape %j',
    (shape) => {
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.zeros(shape));
    },
  );
});

describe('reading', () => {
  test('toTypedArray is row-major for any view', () => {
    expect([...iota(op, [2, 3]).transpose(0, 1).toTypedArray()]).toEqual([0, 3, 1, 4, 2, 5]);
  });

  test.each(['float16', 'bfloat16'])('toArray decodes every %s', (dtype) => {
    const storage = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    expect(op.tensor(storage, { dtype }).toArray()).toEqual([...valuesOf({ dtype, storage })]);
  });

  test('item needs exactly one element', () => {
    expect(op.tensor([[7n]]).item()).toBe(7n);
    expect(iota(op, [4]).select(0, 2).item()).toBe(2);
    for (const shape of [[2], [0]]) {
      const t = op.zeros(shape);
      expectRefusal(op, expect.any(String), () => t.item());
    }
  });

  test('data reads and writes in place', () => {
    const t = iota(op, [2, 3]);
    const row = t.select(0, 1);
    expect([...row.data]).toEqual([3, 4, 5]);
    row.data[0] = 9;
    expect(t.toArray()[1]).toEqual([9, 4, 5]);
  });

  test('data refuses other layouts', () => {
    const transposed = iota(op, [2, 3]).transpose(0, 1);
    expectRefusal(op, 'INVALID_ARGUMENT', () => transposed.data);
  });

  test('changing the shape array does not change the tensor', () => {
    const t = iota(op, [2, 3]);
    Reflect.set(t.shape, 0, 1000);
    expect(t.shape).toEqual([2, 3]);
  });

  test.each([String, util.inspect])('%p shows values, shape and dtype, abridged', (print) => {
    const small = print(op.tensor([[11, 22, 33]], { dtype: 'int16' }));
    expect(small).toMatch(/11.+22.+33/);
    expect(small).toMatch(/\[\s*1, ?3\s*\]/);
    expect(small).toContain('int16');
    const large = print(iota(op, [300, 300], 'int32'));
    expect(large).toContain('89999');
    expect(large.length).toBeLessThan(2000);
  });
});

describe('copies', () => {
  const shares = (a, b) => {
    a.fill_(42);
    return [...b.toTypedArray()].every((value) => value === 42);
  };

  test('to and contiguous give a new handle on the same storage when nothing changes', () => {
    for (const same of [(t) => t.to('float32'), (t) => t.contiguous()]) {
      const t = iota(op, [2, 3]);
      expect(same(t)).not.toBe(t);
      expect(shares(t, same(t))).toBe(true);
    }
  });

  test('a new result is row-major and has its own storage', () => {
    for (const copy of [(t) => t.clone(), (t) => t.contiguous(), (t) => t.to('int8'), op.log1p]) {
      const t = iota(op, [2, 3]).transpose(0, 1);
      const result = copy(t);
      expect(result.strides).toEqual([2, 1]);
      expect(shares(t, result)).toBe(false);
    }
  });

  test('reshape copies only when it must', () => {
    const t = iota(op, [4, 6]);
    expect(shares(t, t.transpose(0, 1).reshape([24]))).toBe(false);
    const u = iota(op, [4, 6]);
    expect(shares(u, u.transpose(0, 1).reshape([2, 3, -1]))).toBe(true);
  });
});
