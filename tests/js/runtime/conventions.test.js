// The options `numbers` and `defaultDtype`.
const { createRuntime } = require('oplane');
const { mismatch } = require('../support/compare');
const { Refusal, readFixtures } = require('../support/fixtures');
const { HostTensor, mapLeaves, readResult } = require('../support/host');
const { Replay } = require('../support/replay');
const { expectRefusal } = require('../support/runtime');

let usual, floating, wide;
beforeAll(async () => {
  usual = await createRuntime();
  floating = await createRuntime({ numbers: 'float' });
  wide = await createRuntime({ defaultDtype: 'float64' });
});

const bytesOf = (op) => op.tensor(Uint8Array.of(0, 200));
const outcome = (tensor) => [tensor.dtype, tensor.toNumbers()];

describe("numbers: 'float'", () => {
  // What PyTorch gives for the same call with `128.0`, or with `128` where a float is refused.
  test.each([
    ['sub', (x) => x.sub(128), 'float32', [-128, 72]],
    ['a bigint', (x) => x.sub(128n), 'uint8', [128, 72]],
    ['a boolean', (x) => x.add(true), 'uint8', [1, 201]],
    ['a number on the left', (x, op) => op.sub(1, x), 'float32', [1, -199]],
    ['pow', (x) => x.pow(2), 'float32', [0, 40000]],
    ['clamp', (x) => x.clamp({ max: 100 }), 'float32', [0, 100]],
    ['where', (x, op) => op.where(x.gt(1), 300, x), 'float32', [0, 300]],
    ['full', (_, op) => op.full([1], 3), 'float32', [3]],
    ['a half', (x) => x.to('float16').add(1), 'float16', [1, 201]],
    ['bitwiseAnd', (x) => x.bitwiseAnd(15), 'uint8', [0, 8]],
    ['a shift', (x) => x.bitwiseRightShift(1), 'uint8', [0, 100]],
    ['maskedFill', (x) => x.maskedFill(x.eq(0), 7), 'uint8', [7, 200]],
    ['indexPut', (x) => x.indexPut([0], 7), 'uint8', [7, 200]],
    ['alpha', (x) => x.add(x, { alpha: 2 }), 'uint8', [0, 88]],
    ['a dimension', (x) => x.sum({ dim: 0 }), 'int64', 200],
  ])('%s', (_, call, ...expected) => {
    expect(outcome(call(bytesOf(floating), floating))).toEqual(expected);
    const plan = floating.plan((x) => call(x, floating), [bytesOf(floating)]);
    expect(outcome(plan.run())).toEqual(expected);
  });

  test('compares large integers exactly', () => {
    const x = floating.tensor([2n ** 40n, 2n ** 40n + 1n]);
    expect(x.eq(2 ** 40).toArray()).toEqual([true, false]);
  });

  test('refuses to put the float result in an integer tensor', () => {
    const x = bytesOf(floating);
    expectRefusal(floating, 'UNSUPPORTED_DTYPE', () => x.sub_(128));
    expect(x.sub_(128n).toArray()).toEqual([128, 72]);
  });

  test('leaves other runtimes as they are', () => {
    expect(outcome(bytesOf(usual).sub(128))).toEqual(['uint8', [128, 72]]);
  });
});

describe("defaultDtype: 'float64'", () => {
  test('keeps the digits of plain numbers', () => {
    expect(outcome(wide.tensor([20000001]))).toEqual(['float64', [20000001]]);
    expect(outcome(usual.tensor([20000001]))).toEqual(['float32', [20000000]]);
    expect(wide.tensor({ re: 1, im: 0 }).dtype).toBe('complex128');
    expect(outcome(bytesOf(wide).div(3))).toEqual(['float64', [0, 200 / 3]]);
    expect(outcome(wide.ones([1], { dtype: 'float32' }).mul(0.5))).toEqual(['float32', [0.5]]);
  });

  const leavesOf = (structure) => {
    const leaves = [];
    mapLeaves(structure, (leaf) => leaves.push(leaf));
    return leaves;
  };
  const isInexact = (leaf) => /float|complex/.test(leaf instanceof HostTensor ? leaf.dtype : leaf);
  const WIDER = { float32: 'float64', complex64: 'complex128' };

  test('is the dtype of every float result that no argument decides', () => {
    const checked = new Set();
    for (const { name, cases } of readFixtures()) {
      for (const entry of cases) {
        if (entry.result instanceof Refusal || !leavesOf(entry.result).some(isInexact)) continue;
        if (leavesOf([entry.args, entry.options]).some(isInexact)) continue;
        const replay = new Replay(wide, entry);
        const result = wide.scope(() => readResult(replay.call(replay.prepare())));
        const expected = leavesOf(entry.result).map(({ dtype }) => WIDER[dtype] ?? dtype);
        expect([name, leavesOf(result).map(({ dtype }) => dtype)]).toEqual([name, expected]);
        checked.add(name);
      }
    }
    expect([...checked]).toEqual(
      expect.arrayContaining(['zeros', 'sin', 'div', 'linspace', 'rfft']),
    );
  });

  test('computes integers in float64, and not only stores them so', () => {
    const x = wide.tensor([20000001n, 3n]);
    for (const call of [(a) => a.log(), (a) => a.atan2(2), (a) => a.rfft(), (a) => a.mul(0.1)]) {
      const [direct, cast] = [x, x.to('float64')].map((input) => readResult(call(input)));
      expect(mismatch(direct, cast)).toBeUndefined();
    }
  });
});

test.each([
  [{ numbers: 'int' }, /'numbers' is "int"; expected one of auto, float/],
  [{ defaultDtype: 'int32' }, /'defaultDtype' is "int32"; expected one of float32, float64/],
])('%p is refused', async (options, message) => {
  await expect(createRuntime(options)).rejects.toThrow(message);
});
