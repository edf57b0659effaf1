// Inputs that tensor libraries are known to get wrong.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS, expectRefusal, iota } = require('../support/runtime');

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test.each([1, 5, 33])('log1p keeps tiny values and -0 at length %i', (length) => {
    for (const value of [Math.fround(1e-10), -0]) {
      expect(op.full([length], value).log1p().toArray()).toEqual(Array(length).fill(value));
    }
  });

  test('log1p keeps a tiny complex value', () => {
    const z = { re: 1e-18, im: 1e-18 };
    expect(op.tensor(z, { dtype: 'complex128' }).log1p().item()).toEqual(z);
  });

  test('log1p keeps infinities in whole vectors', () => {
    expect(op.full([32], Infinity).log1p().toArray()).toEqual(Array(32).fill(Infinity));
  });

  test('log1p of integers is float32', () => {
    const y = op.tensor(Int32Array.of(1, 9)).log1p();
    expect(y.dtype).toBe('float32');
    expect(y.toArray()).toEqual([0.6931472, 2.3025851].map(Math.fround));
  });

  test('float64 rounds to float16 once', () => {
    const x = op.tensor(Float64Array.of(1 + 2 ** -11 + 2 ** -30));
    expect(x.to('float16').item()).toBe(1.0009765625);
  });

  test('a cast follows the view', () => {
    const pixels = op.tensor(Uint8Array.of(1, 2, 3, 4, 5, 6), { shape: [1, 2, 3] });
    expect([...pixels.permute([2, 0, 1]).to('float32').toTypedArray()]).toEqual([1, 4, 2, 5, 3, 6]);
  });

  test('maskedSelect goes in logical order', () => {
    const x = op.tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3] }).transpose(0, 1);
    expect(x.maskedSelect(op.tensor([true, true])).toArray()).toEqual([1, 4, 2, 5, 3, 6]);
  });

  test('an overlapping copy reads first', () => {
    const a = iota(op, [5]);
    a.index('1:').copy_(a.index(':-1'));
    expect(a.toArray()).toEqual([0, 0, 1, 2, 3]);
  });

  test('a repeated call notices that its operands now overlap', () => {
    const [a, b] = [iota(op, [9000], 'int32'), iota(op, [9000], 'int32')];
    b.index('1:').bitwiseOr_(a.index(':-1'));
    a.index('1:').bitwiseOr_(a.index(':-1'));
    expect(a.toTypedArray()).toEqual(b.toTypedArray());
  });

  test('an in-place operator refuses an expanded view', () => {
    const one = op.tensor([1]);
    const expanded = one.expand([3]);
    expectRefusal(op, 'OVERLAP', () => expanded.log1p_());
    expect(one.item()).toBe(1);
  });

  test('64-bit integers never pass through a double', () => {
    expect(
      op
        .tensor([2n ** 62n])
        .bitwiseOr(1)
        .item(),
    ).toBe(4611686018427387905n);
    expect(
      op
        .tensor([0n])
        .fill_(2n ** 53n + 1n)
        .item(),
    ).toBe(9007199254740993n);
  });

  test('half-precision bits are read as such', () => {
    expect(op.tensor(Uint16Array.of(0x3c00), { dtype: 'float16' }).item()).toBe(1);
  });

  test('values survive the growth of the heap', () => {
    const t = op.tensor([1, 2, 3]);
    const earlier = t.toTypedArray();
    const { heapBytes } = op.memory();
    op.empty([heapBytes]).dispose();
    expect(op.memory().heapBytes).toBeGreaterThan(heapBytes);
    for (const values of [earlier, t.toTypedArray(), t.data])
      expect([...values]).toEqual([1, 2, 3]);
  });

  test.each([
    [[65536, 65536]],
    [[2 ** 30]],
    [[2 ** 32 + 1]],
    [[2 ** 32, 2 ** 32]],
    [Array(8).fill(2 ** 52)],
  ])('the size of %j does not wrap', (shape) => {
    const anySizeError = expect.stringMatching(/OUT_OF_MEMORY|INVALID_ARGUMENT/);
    expectRefusal(op, anySizeError, () => op.zeros(shape));
    expectRefusal(op, anySizeError, () => op.scope(() => op.tensor(1).expand(shape).log1p()));
    expect(op.zeros([1]).item()).toBe(0);
  });

  test.each([
    ['toArray', (t) => t.toArray()],
    ['toTypedArray', (t) => t.toTypedArray()],
    ['item', (t) => t.item()],
    ['data', (t) => t.data],
    ['a view', (t) => t.reshape([1, 1])],
    ['a cast to its own dtype', (t) => t.to('float32')],
    ['an operator', (t) => t.log1p()],
    ['an in-place operator', (t) => t.fill_(0)],
    ['an argument', (t, live) => live.copy_(t)],
    ['out', (out, live) => op.log1p(live, { out })],
    ['planning', (t) => op.plan((x) => x.log1p(), [t])],
  ])('a disposed tensor is refused in %s', (_, use) => {
    const disposed = op.tensor([1]);
    disposed.log1p();
    disposed.dispose();
    const successor = op.tensor([2]);
    expectRefusal(op, 'DISPOSED', () => use(disposed, successor));
    expect(successor.item()).toBe(2);
  });
});
