const { createRuntime } = require('oplane');
const { expectRefusal, iota, liveMemory } = require('../support/runtime');

const NOTHING = { tensors: 0, bytes: 0 };

let op;
beforeEach(async () => {
  op = await createRuntime();
});

describe('handles', () => {
  test('memory counts them and their storage', () => {
    expect(liveMemory(op)).toEqual(NOTHING);
    const t = op.zeros([1024]);
    const view = t.slice(0, 0, 2);
    expect(liveMemory(op)).toEqual({ tensors: 2, bytes: 4096 });
    expect(op.memory().heapBytes).toBeGreaterThan(4096);
    t.dispose();
    expect(liveMemory(op)).toEqual({ tensors: 1, bytes: 4096 });
    expect(view.toArray()).toEqual([0, 0]);
    view.dispose();
    expect(liveMemory(op)).toEqual(NOTHING);
  });

  test('disposing twice leaves a later tensor alone', () => {
    const t = op.tensor([1]);
    t.dispose();
    const later = op.tensor([2]);
    t.dispose();
    expect(later.toArray()).toEqual([2]);
  });

  test('`using` disposes', () => {
    // Node 20 has the symbol in the main realm only.
    op.tensor([1])[Symbol.dispose ?? Symbol.for('nodejs.dispose')]();
    expect(liveMemory(op)).toEqual(NOTHING);
  });

  test('calls borrow their arguments, and return the tensor that they write', () => {
    const [x, out] = [op.zeros([2]), op.empty([2])];
    expect(op.log1p(x, { out })).toBe(out);
    expect(x.log1p_()).toBe(x);
    expect(x.fill_(1)).toBe(x);
    expect(x.copy_(out)).toBe(x);
    expect(op.memory().tensors).toBe(2);
  });

  test('runtimes are independent', async () => {
    const other = await createRuntime();
    const foreign = other.tensor([1, 2]);
    expect(liveMemory(op)).toEqual(NOTHING);
    op.tensor([3, 4]);
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.log1p(foreign));
  });
});

describe('op.scope', () => {
  test.each([
    ['a tensor', (t) => t, (result) => result],
    ['an array', (t) => [t], (result) => result[0]],
    ['a nested object', (t) => ({ a: { b: [1, t] } }), (result) => result.a.b[1]],
  ])('releases all but %s that it returns', (_, wrap, unwrap) => {
    const result = op.scope(() => wrap(iota(op, [4]).to('int32').bitwiseOr(8)));
    expect(op.memory().tensors).toBe(1);
    expect(unwrap(result).toArray()).toEqual([8, 9, 10, 11]);
  });

  test('releases more handles than are swept at once, and plans and workspaces', () => {
    const kept = op.scope(() => {
      const first = op.tensor([1]);
      for (let i = 0; i < 5000; i++) first.log1p();
      op.workspace(op.plan((x) => x.log1p(), [first.clone()]).workspaceSize + 64);
      return new Map([['first', first]]);
    });
    expect(liveMemory(op)).toEqual({ tensors: 1, bytes: 4 });
    expect(kept.get('first').item()).toBe(1);
  });

  test('keeps what it did not make', () => {
    const x = op.zeros([1]);
    expect(op.scope(() => x.log1p_().log1p().item())).toBe(0);
    expect(x.toArray()).toEqual([0]);
    expect(op.memory().tensors).toBe(1);
  });

  test('hands what an inner scope returns to the outer one', () => {
    op.scope(() => {
      expect(op.scope(() => op.ones([1])).item()).toBe(1);
    });
    expect(liveMemory(op)).toEqual(NOTHING);
  });

  test('releases everything when its callback throws, and passes the exception on', () => {
    const failure = new RangeError('mine');
    const fail = () => {
      op.zeros([9]);
      throw failure;
    };
    expect(() => op.scope(fail)).toThrow(failure);
    expect(liveMemory(op)).toEqual(NOTHING);
  });

  test('refuses an async callback', () => {
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.scope(async () => op.zeros([9])));
  });
});

describe('a plan', () => {
  test('keeps a captured tensor until it is disposed', () => {
    const [x, bits] = [op.tensor([1n]), op.tensor([4n])];
    const plan = op.plan((input) => input.bitwiseOr(bits), [x]);
    bits.dispose();
    op.scope(() => {
      op.tensor([16n]);
      expect(plan.run().toArray()).toEqual([5n]);
    });
    x.dispose();
    plan.dispose();
    plan.dispose();
    expect(liveMemory(op)).toEqual(NOTHING);
    expectRefusal(op, 'DISPOSED', () => plan.run());
  });
});

test('a frozen tensor works, outlives a microtask and can be disposed', async () => {
  const x = Object.freeze(op.tensor([1, 2]));
  await null;
  expect([x.shape, x.toArray()]).toEqual([[2], [1, 2]]);
  x.dispose();
  expect([x.disposed, op.memory().tensors]).toEqual([true, 0]);
});
