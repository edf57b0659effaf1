// Refusals that a caller needs the details of.
const { createRuntime } = require('oplane');
const { expectRefusal } = require('../js/support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

test('shapes that do not broadcast are named by their arguments', () => {
  const [two, three, mask] = [op.ones([2]), op.ones([3]), op.ones([3], { dtype: 'bool' })];
  for (const [action, text] of [
    [() => two.add(three), "'input' has shape [2] and 'other' [3]"],
    [() => op.where(mask, 1, two), "'condition' has shape [3] and 'other' [2]"],
    [() => two.maskedSelect(mask), "'input' has shape [2] and 'mask' [3]"],
    [() => two.maskedScatter(mask, two), "'input' has shape [2] and 'mask' [3]"],
    [() => two.copy_(three), "'src' [3]"],
  ]) {
    expect(expectRefusal(op, 'SHAPE_MISMATCH', action).message).toContain(text);
  }
  const batches = [op.ones([2, 1, 1]), op.ones([3, 1, 1])];
  const { message } = expectRefusal(op, 'SHAPE_MISMATCH', () => op.matmul(...batches));
  expect(message).toContain("'input' has shape [2, 1, 1] and 'other' [3, 1, 1]");
});

describe('two tensors of `out`', () => {
  const FORMS = {
    'a call': (x, out) => op.aminmax(x, { dim: 0, out }),
    'a recorded call': (x, out) => op.plan(() => void op.aminmax(x, { dim: 0, out })).run(),
    'a run': (x, out) => op.plan(() => op.aminmax(x, { dim: 0 })).run({ out }),
  };

  test.each(Object.keys(FORMS))('may interleave in %s, but not overlap', (form) => {
    const x = op.tensor([1, 4, 3, 2], { shape: [2, 2] });
    const base = op.zeros([4]);
    const write = (min, max) => () =>
      op.scope(() => void FORMS[form](x, { min: base.index(min), max: base.index(max) }));
    expectRefusal(op, 'OVERLAP', write('0:2', '0:2'));
    expectRefusal(op, 'OVERLAP', write('0:2', '1:3'));
    expect(base.toArray()).toEqual([0, 0, 0, 0]);
    write('0::2', '1::2')();
    expect(base.toArray()).toEqual([1, 3, 2, 4]);
  });
});
