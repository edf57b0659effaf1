// Getting values into tensors and out of them as plain JavaScript.
const { createRuntime } = require('oplane');
const { ALL } = require('../support/dtypes');
const { expectRefusal, iota, liveMemory } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

describe('op.tensor', () => {
  test.each([0, 1, 3])('takes a DataView at offset %d as little-endian storage', (offset) => {
    const view = new DataView(new ArrayBuffer(offset + 16), offset);
    [1.5, -2].forEach((value, i) => view.setFloat64(8 * i, value, true));
    expect(op.tensor(view, { dtype: 'float64', shape: [2, 1] }).toArray()).toEqual([[1.5], [-2]]);
  });

  test.each(ALL)('takes the bytes of %s back', (dtype) => {
    const x = iota(op, [5]).to(dtype);
    expect(op.tensor(x.toTypedArray().buffer, { dtype }).toJSON()).toEqual(x.toJSON());
  });

  test('takes an ArrayBuffer as uint8, any byte but 0 as true, and a Buffer by value', () => {
    const { buffer } = Uint8Array.of(0, 1, 2, 3);
    expect(op.tensor(buffer).toJSON()).toEqual({ dtype: 'uint8', shape: [4], data: [0, 1, 2, 3] });
    expect(op.tensor(buffer, { dtype: 'bool' }).sum().item()).toBe(3n);
    expect(op.tensor(Buffer.from(buffer), { dtype: 'float32' }).toArray()).toEqual([0, 1, 2, 3]);
  });

  test('takes typed rows, which give their dtype', () => {
    const rows = [[Int16Array.of(1, 2)], [Int16Array.of(3, 4)]];
    const expected = { dtype: 'int16', shape: [2, 1, 2], data: [1, 2, 3, 4] };
    expect(op.tensor(rows).toJSON()).toEqual(expected);
    expect(op.tensor(rows, { dtype: 'float64' }).toJSON()).toEqual({
      ...expected,
      dtype: 'float64',
    });
  });

  test.each([Int16Array.of(3), Int32Array.of(3, 4), [3, 4]])('refuses the odd row %p', (...row) => {
    const odd = row.length === 1 ? row[0] : row;
    const refused = () => op.tensor([Int16Array.of(1, 2), odd]);
    expect(expectRefusal(op, 'INVALID_ARGUMENT', refused).message).toMatch(/like the first/);
  });
});

describe('plain numbers', () => {
  test.each(ALL.filter((dtype) => !dtype.startsWith('complex')))('come from %s', (dtype) => {
    const x = op.eye(2).to(dtype);
    expect(x.index('::-1').toNumbers(2)).toEqual([
      [0, 1],
      [1, 0],
    ]);
    expect(x.index(1, 1).toNumber()).toBe(1);
  });

  test('are refused where they would be wrong', () => {
    const x = op.tensor([-(2n ** 53n) + 1n, 2n ** 53n + 1n]);
    const [safe, unsafe, complex] = [x.index(0), x.index(1), op.tensor({ re: 1, im: 0 })];
    expect(safe.toNumber()).toBe(Number.MIN_SAFE_INTEGER);
    expect(() => unsafe.toNumber()).toThrow(/9007199254740993/);
    expect(() => x.toNumbers()).toThrow(/9007199254740993/);
    expectRefusal(op, 'UNSUPPORTED_DTYPE', () => complex.toNumber());
    expectRefusal(op, 'SHAPE_MISMATCH', () => x.toNumber());
    expectRefusal(op, 'SHAPE_MISMATCH', () => x.toNumbers(2));
  });

  test('serve comparisons, while text stays text', () => {
    const x = iota(op, [12]);
    expect([x.max() > 10, x.max() > 11, Number(x.argmax()), x.max() * 2]).toEqual([
      true,
      false,
      11,
      22,
    ]);
    expectRefusal(op, 'SHAPE_MISMATCH', () => x > 10);
    expect([`${x}`, x + '', String(x)]).toEqual(Array(3).fill(x.toString()));
  });
});

describe('typed arrays', () => {
  test('toTypedArray converts, and dataAs checks', () => {
    const x = iota(op, [2, 2], 'uint8');
    const { T } = x;
    const before = liveMemory(op);
    expect(T.toTypedArray('float64')).toEqual(Float64Array.of(0, 2, 1, 3));
    expect(liveMemory(op)).toEqual(before);
    x.dataAs('uint8')[0] = 9;
    expect(x.toTypedArray('uint8')).toEqual(Uint8Array.of(9, 1, 2, 3));
    expectRefusal(op, 'UNSUPPORTED_DTYPE', () => x.dataAs('float32'));
  });

  test.each(ALL)('write and readInto go through a view of %s in row-major order', (dtype) => {
    const source = iota(op, [3, 2]).to(dtype);
    const [array, view] = [source.toTypedArray(), op.zeros([2, 3], { dtype }).T];
    const before = liveMemory(op);
    expect(view.write(array)).toBe(view);
    expect(view.readInto(new array.constructor(array.length))).toEqual(array);
    expect(liveMemory(op)).toEqual(before);
    expect(view.equal(source)).toBe(true);
  });

  test("write and readInto survive the heap's growth", async () => {
    const fresh = await createRuntime();
    const [x, array] = [fresh.zeros([2]), new Float32Array(2)];
    x.write(Float32Array.of(1, 2));
    fresh.empty([fresh.memory().heapBytes]);
    expect(x.readInto(array)).toEqual(Float32Array.of(1, 2));
    fresh.empty([fresh.memory().heapBytes]);
    expect(x.write(array.reverse()).toArray()).toEqual([2, 1]);
  });

  test('an array that does not fit is refused, and nothing is written', () => {
    const x = op.zeros([2]);
    for (const method of ['write', 'readInto']) {
      expectRefusal(op, 'SHAPE_MISMATCH', () => x[method](Float32Array.of(1)));
      expectRefusal(op, 'UNSUPPORTED_DTYPE', () => x[method](Int32Array.of(1, 1)));
      expectRefusal(op, 'INVALID_ARGUMENT', () => x[method]([1, 1]));
    }
    expect(x.toArray()).toEqual([0, 0]);
  });
});

test('iterating gives views along the first dimension', () => {
  const x = op.zeros([3, 2]);
  let next = 0;
  for (const row of x) row.fill_(next++);
  expect([...x.T].map((column) => column.toArray())).toEqual([
    [0, 1, 2],
    [0, 1, 2],
  ]);
  expect([...op.zeros([0, 2])]).toEqual([]);
  expect(() => [...x.sum()]).toThrow(/a dimension to go along/);
});

test.each([
  [[[1.5], [NaN], [-Infinity]], 'float32', [3, 1], [1.5, 'NaN', '-Infinity']],
  [[7n, 2n ** 60n], 'int64', [2], [7, '1152921504606846976']],
  [true, 'bool', [], [true]],
  [[{ re: 1, im: -2 }], 'complex64', [1], [{ re: 1, im: -2 }]],
])('JSON loses nothing of %p', (values, dtype, shape, data) => {
  expect(JSON.parse(JSON.stringify(op.tensor(values)))).toEqual({ dtype, shape, data });
});
