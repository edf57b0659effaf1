const { createRuntime, OplaneError } = require('oplane');
const { expectRefusal, iota } = require('../support/runtime');

let op;
let x;
let ints;
beforeAll(async () => {
  op = await createRuntime();
  x = iota(op, [2, 3]);
  ints = iota(op, [2, 3], 'int32');
});

describe('a message names the operator, the argument, what it got and what it expected', () => {
  test('for a dtype', () => {
    const error = expectRefusal(op, 'UNSUPPORTED_DTYPE', () => op.bitwiseOr(ints, x));
    expect(error).toBeInstanceOf(Error);
    expect(error.name).toBe('OplaneError');
    for (const part of ['bitwiseOr', 'other', 'float32', 'int'])
      expect(error.message).toContain(part);
  });

  test('for a shape', () => {
    const out = op.empty([3, 2]);
    const { message } = expectRefusal(op, 'SHAPE_MISMATCH', () => op.log1p(x, { out }));
    for (const part of ['log1p', 'out', '[3, 2]', '[2, 3]']) expect(message).toContain(part);
  });

  test('for an unknown option', () => {
    const { message } = expectRefusal(op, 'INVALID_ARGUMENT', () => op.log1p(x, { output: x }));
    for (const part of ['log1p', 'output']) expect(message).toContain(part);
  });
});

describe('arguments', () => {
  test.each([[undefined], [null], ['1'], [{}], [Symbol('x')], [() => 1], [{ re: '1', im: 2 }]])(
    '%p is no operand',
    (value) => {
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.bitwiseOr(ints, value));
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.log1p(value));
    },
  );

  test('a tensor is not taken for the options', () => {
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.log1p(x, x));
  });

  test('out must be a tensor', () => {
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.log1p(x, { out: 1 }));
  });

  test('are checked in the order missing, dtype, shape', () => {
    const misshapen = op.zeros([5]);
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.bitwiseOr(misshapen, null));
    expectRefusal(op, 'UNSUPPORTED_DTYPE', () => op.bitwiseOr(ints, misshapen));
  });

  test('-0, unsafe integers and forced floats are floats', () => {
    for (const value of [-0, 2 ** 53, op.scalar(2, 'float')]) {
      expectRefusal(op, 'UNSUPPORTED_DTYPE', () => op.bitwiseOr(ints, value));
    }
  });
});

describe('a refused call writes nothing', () => {
  test.each([
    ['out of another shape', 'SHAPE_MISMATCH', [6], 'float32', (out) => op.log1p(x, { out })],
    [
      'out of a larger shape',
      'SHAPE_MISMATCH',
      [2, 2, 3],
      'float32',
      (out) => op.log1p(x, { out }),
    ],
    [
      'a float into an integer out',
      'UNSUPPORTED_DTYPE',
      [2, 3],
      'int32',
      (out) => op.log1p(x, { out }),
    ],
    ['in place on integers', 'UNSUPPORTED_DTYPE', [3], 'int32', (t) => t.log1p_()],
    ['in place with a larger result', 'SHAPE_MISMATCH', [3], 'int32', (t) => t.bitwiseOr_(ints)],
    ['an oversized integer', 'INVALID_ARGUMENT', [3], 'int8', (t) => t.bitwiseOr_(128)],
    [
      'a selection without room',
      'SHAPE_MISMATCH',
      [5],
      'float32',
      (out) => x.maskedSelect(false, { out }),
    ],
    [
      'a selection into a matrix',
      'SHAPE_MISMATCH',
      [2, 3],
      'float32',
      (out) => x.maskedSelect(true, { out }),
    ],
  ])('%s', (_, code, shape, dtype, write) => {
    const target = op.full(shape, 7, { dtype });
    expectRefusal(op, code, () => write(target));
    expect([...new Set(target.toTypedArray())]).toEqual([7]);
  });

  test('an output that overlaps itself', () => {
    const base = iota(op, [4]);
    const source = op.ones([2, 3]);
    for (const out of [base.unfold(0, 3, 1), base.index(':3').expand([2, 3])]) {
      expectRefusal(op, 'OVERLAP', () => op.log1p(source, { out }));
      expectRefusal(op, 'OVERLAP', () => out.copy_(source));
    }
    expect(base.toArray()).toEqual([0, 1, 2, 3]);
  });
});

describe('out', () => {
  test('may be filled with one value though it overlaps itself', () => {
    const base = op.zeros([2]);
    base.expand([3, 2]).fill_(4);
    expect(base.toArray()).toEqual([4, 4]);
  });

  test('may have a wider dtype than the result', () => {
    const out = op.empty([1], { dtype: 'int64' });
    expect(op.bitwiseOr(op.tensor(Int8Array.of(-8)), 1, { out }).toArray()).toEqual([-7n]);
  });

  test('of maskedSelect is returned as a new handle on the filled part', () => {
    const out = op.full([8], 9);
    const selected = op.maskedSelect(x, op.tensor([true, false, true]), { out });
    expect(selected.toArray()).toEqual([0, 2, 3, 5]);
    selected.fill_(1);
    expect(out.toArray()).toEqual([1, 1, 1, 1, 9, 9, 9, 9]);
  });
});

describe('createRuntime', () => {
  test.each([
    [{ platform: 'gpu' }, 'INVALID_ARGUMENT'],
    [{ plaftorm: 'scalar' }, 'INVALID_ARGUMENT'],
    [{ maxMemory: -1 }, 'INVALID_ARGUMENT'],
    [{ threads: 0 }, 'INVALID_ARGUMENT'],
    [{ logger: 'yes' }, 'INVALID_ARGUMENT'],
    [{ wasm: Uint8Array.of(1, 2, 3) }, 'LOAD_FAILED'],
  ])('rejects %j', async (options, code) => {
    const error = await createRuntime(options).catch((reason) => reason);
    expect(error).toBeInstanceOf(OplaneError);
    expect(error.code).toBe(code);
  });
});
