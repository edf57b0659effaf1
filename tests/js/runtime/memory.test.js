const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

const KIB = 2 ** 10;
const MIB = 2 ** 20;
const GIB = 2 ** 30;

describe.each(ENGINE_PLATFORMS)('the workspace on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  const square = (dtype) => op.empty([2048, 2048], { dtype });
  const transposed = (dtype) => square(dtype).transpose(0, 1);

  test.each([
    ['a transposed input', () => [transposed('float32')], (x) => x.log1p()],
    ['a strided, reversed input', () => [square('float64').index('::2, ::-3')], (x) => x.log1p()],
    ['a converted input', () => [square('int16')], (x) => x.log1p()],
    ['a transposed half input', () => [transposed('float16')], (x) => x.log1p()],
    [
      'a transposed output',
      () => [square('int8'), transposed('float32')],
      (x, out) => op.log1p(x, { out }),
    ],
    ['an in-place view', () => [square('float32').index(':, ::2')], (x) => x.log1p_()],
    [
      'two converted inputs',
      () => [transposed('int8'), square('uint32')],
      (a, b) => a.bitwiseOr(b),
    ],
    [
      'wide elements',
      () => [transposed('float64'), op.empty([2048], { dtype: 'float64' })],
      (a, b) => op.complex(a, b),
    ],
    ['a cast', () => [transposed('uint8')], (x) => x.to('complex128')],
    [
      'a selection',
      () => [transposed('float32'), transposed('bool')],
      (x, mask) => x.maskedSelect(mask),
    ],
    ['a fill', () => [transposed('float32'), op.tensor([1n])], (x, value) => x.fill_(value)],
  ])('is at most 64 KiB for %s', (_, makeInputs, fn) => {
    op.scope(() => {
      const plan = op.plan(fn, makeInputs());
      expect(plan.workspaceSize).toBeLessThanOrEqual(64 * KIB);
      plan.dispose();
    });
  });
});

describe('the heap', () => {
  test('may grow during the call that reads `data`', async () => {
    const op = await createRuntime();
    const { heapBytes } = op.memory();
    const source = op.full([heapBytes], 7, { dtype: 'uint8' });
    const grown = op.memory().heapBytes;
    const copy = op.tensor(source.data, { dtype: 'float32' });
    expect(op.memory().heapBytes).toBeGreaterThan(grown);
    expect([copy.index('0').item(), copy.index('-1').item()]).toEqual([7, 7]);
  });

  test('works above 2 GiB', async () => {
    const op = await createRuntime();
    // Never written, so it takes address space and no memory.
    const ballast = op.empty([2.25 * GIB], { dtype: 'uint8' });
    const x = op.tensor(new Int32Array(4 * MIB).fill(8));
    expect(x.data.byteOffset).toBeGreaterThan(2 * GIB);

    const plan = op.plan((input) => input.flip([0]).bitwiseOr(1).to('float64'), [x]);
    const y = plan.run({ workspace: op.workspace(plan.workspaceSize + 16 * MIB) });
    expect(y.index('-2:').toArray()).toEqual([9, 9]);

    const tail = ballast.index('-3:').fill_(5);
    expect([...tail.data]).toEqual([5, 5, 5]);
    const ends = ballast.asStrided([2], [-(ballast.size - 1)], ballast.size - 1);
    ballast.index('0').fill_(2);
    expect(ends.bitwiseOr(8).toArray()).toEqual([13, 10]);
  });

  test('stays within maxMemory, and recovers from reaching it', async () => {
    const maxMemory = 64 * MIB;
    const op = await createRuntime({ maxMemory });
    expectRefusal(op, 'OUT_OF_MEMORY', () => op.empty([maxMemory + 1], { dtype: 'uint8' }));
    expectRefusal(op, 'OUT_OF_MEMORY', () => op.workspace(2 * maxMemory));
    const bytes = op.zeros([20 * MIB], { dtype: 'uint8' });
    expectRefusal(op, 'OUT_OF_MEMORY', () => bytes.log1p());
    bytes.dispose();
    expect(op.zeros([8 * MIB]).size).toBe(8 * MIB);
    expect(op.memory().heapBytes).toBeLessThanOrEqual(maxMemory);
  });

  test('a full heap has room again once small tensors are disposed', async () => {
    const op = await createRuntime({ maxMemory: 4 * MIB });
    const workspaces = [];
    const tensors = [op.zeros([4000]), op.zeros([4000])];
    expect(() => {
      for (;;) workspaces.push(op.workspace(2000));
    }).toThrow(/memory|allocate/);
    tensors.forEach((tensor) => tensor.dispose());
    expect(op.ones([1000]).sum().item()).toBe(1000);
  });

  test('counts a small tensor once when it takes the place of another', async () => {
    const op = await createRuntime();
    const [first, kept] = [op.full([100], 1), op.full([100], 2)];
    first.dispose();
    const tensors = [kept, op.full([100], 3), op.full([100], 4)];
    expect(tensors.map((tensor) => tensor.data[99])).toEqual([2, 3, 4]);
    expect(op.memory().bytes).toBe(1200);
  });

  test('does not grow under repeated calls', async () => {
    const op = await createRuntime();
    const churn = (rounds) => {
      for (let i = 0; i < rounds; i++)
        op.scope(
          () =>
            void op
              .zeros([1000 + (i % 50)])
              .log1p()
              .to('int8'),
        );
    };
    churn(100);
    const before = op.memory();
    churn(10_000);
    expect(op.memory()).toEqual(before);
  });
});
