const { createRuntime } = require('oplane');
const { expectRefusal, iota, liveMemory } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

const ints = (...values) => op.tensor(Int32Array.from(values));

describe('planning', () => {
  test('calls the function once, and computes nothing', () => {
    const x = ints(1, 2);
    const fn = jest.fn((input) => void input.bitwiseOr_(4));
    const plan = op.plan(fn, [x]);
    expect(x.toArray()).toEqual([1, 2]);
    expect(plan.run()).toBeUndefined();
    expect(x.toArray()).toEqual([5, 6]);
    expect(fn).toHaveBeenCalledTimes(1);
  });

  test.each([
    ['toArray', (t) => t.toArray()],
    ['toTypedArray', (t) => t.toTypedArray()],
    ['item', (t) => t.item()],
    ['data', (t) => t.data],
  ])('refuses to read values with %s', (_, read) => {
    const x = op.ones([1]);
    for (const fn of [(t) => void read(t), (t) => void read(t.log1p())]) {
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.plan(fn, [x]));
    }
    expect(x.item()).toBe(1);
  });

  test('disposes its placeholders', () => {
    let placeholder;
    op.plan((x) => (placeholder = x.log1p()), [op.ones([2])]);
    expectRefusal(op, 'DISPOSED', () => placeholder.toArray());
  });

  test('reports a bad call at once', () => {
    const x = op.ones([2]);
    expectRefusal(op, 'UNSUPPORTED_DTYPE', () => op.plan((t) => t.log1p().bitwiseOr(1), [x]));
  });

  test("passes on the function's own exception", () => {
    const x = op.zeros([1]);
    const before = liveMemory(op);
    const failure = new RangeError('mine');
    const fail = (t) => {
      t.log1p();
      throw failure;
    };
    expect(() => op.plan(fail, [x])).toThrow(failure);
    expect(liveMemory(op)).toEqual(before);
    expect(x.log1p().item()).toBe(0);
  });

  test('refuses an async function', () => {
    const x = op.ones([2]);
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.plan(async (t) => t.log1p(), [x]));
  });

  test('refuses to plan or to run a plan', () => {
    const x = op.ones([2]);
    const inner = op.plan((t) => t.log1p(), [x]);
    for (const fn of [() => op.plan(() => {}, []), () => inner.run()]) {
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.plan(() => void fn(), []));
    }
  });

  test('refuses a size that only a run finds', () => {
    const x = op.ones([2]);
    const count = (t) => void t.maskedSelect(true).size;
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.plan(count, [x]));
  });

  test('refuses a result that is not made of tensors', () => {
    const cyclic = [];
    cyclic.push(cyclic);
    for (const result of [1, null, { a: 'b' }, cyclic]) {
      expectRefusal(op, 'INVALID_ARGUMENT', () => op.plan(() => result, []));
    }
  });

  test('describes its steps', () => {
    const plan = op.plan((x) => x.log1p(), [op.ones([2, 3])]);
    expect(plan.steps).toMatchObject([
      { ops: ['log1p'], engine: 'aicore', dtype: 'float32', shape: [2, 3] },
    ]);
    for (const part of [/log1p/, /ai ?core/i, /float32/, /workspace/i])
      expect(plan.explain()).toMatch(part);
  });

  test('needs no steps and no workspace for an empty result', () => {
    const plan = op.plan((x) => x.transpose(0, 1).log1p(), [op.zeros([0, 3], { dtype: 'int8' })]);
    expect([plan.steps, plan.workspaceSize, plan.run().shape]).toEqual([[], 0, [3, 0]]);
  });

  test('shares the workspace among intermediates by lifetime', () => {
    const x = op.ones([256, 256]);
    const chain = (length) => (t) =>
      Array.from({ length }).reduce(
        (y) => y.transpose(0, 1).log1p().reshape([-1]).flip([0]).reshape([256, 256]),
        t,
      );
    expect(op.plan(chain(12), [x]).workspaceSize).toBeLessThanOrEqual(3 * 4 * x.size);
  });
});

describe('running', () => {
  test('refreshes a late shape on every run', () => {
    const x = iota(op, [2, 3]);
    const mask = op.tensor([true, false, true]);
    const plan = op.plan((t, keep) => t.log1p().maskedSelect(keep), [x, mask]);
    const workspace = op.workspace(plan.workspaceSize);
    const first = plan.run({ workspace });
    mask.fill_(false);
    expect(plan.run({ workspace }).shape).toEqual([0]);
    mask.fill_(true);
    expect(plan.run({ workspace }).shape).toEqual([6]);
    expect(first.toArray()).toEqual([0, 2, 3, 5].map((v) => expect.closeTo(Math.log1p(v), 6)));
  });

  test('returns new tensors in the structure that the function returned', () => {
    const x = ints(1);
    const [a, b] = op.plan((t) => [t.bitwiseOr(2), t.bitwiseOr(4)], [x]).run();
    expect([a.item(), b.item()]).toEqual([3, 5]);
    const plan = op.plan((t) => ({ low: t.bitwiseOr(2), wide: t.to('int64') }), [x]);
    const first = plan.run();
    x.fill_(8);
    const second = plan.run();
    expect([first.low.item(), first.wide.item()]).toEqual([3, 1n]);
    expect([second.low.item(), second.wide.item()]).toEqual([10, 8n]);
  });

  test('can return an input, a view, and one result twice', () => {
    const fn = (t) => {
      const y = t.bitwiseOr(4);
      return [t, y, y, y.flip([0])];
    };
    const x = ints(1, 2);
    const results = op.plan(fn, [x]).run();
    expect(results.map((t) => t.toArray().join())).toEqual(['1,2', '5,6', '5,6', '6,5']);
    expect(new Set([x, ...results]).size).toBe(5);
  });

  test('writes into `out`, which mirrors that structure', () => {
    const plan = op.plan((t) => ({ a: t.bitwiseOr(2), b: t.bitwiseOr(4) }), [ints(1, 8)]);
    const out = { a: ints(0, 0), b: ints(0, 0) };
    const result = plan.run({ out });
    expect(result.a).toBe(out.a);
    expect([...out.a.toArray(), ...out.b.toArray()]).toEqual([3, 10, 5, 12]);
    const short = ints(0);
    expectRefusal(op, 'SHAPE_MISMATCH', () => plan.run({ out: { a: out.a, b: short } }));
    expectRefusal(op, 'INVALID_ARGUMENT', () => plan.run({ out: { a: out.a } }));
  });

  test('freezes JavaScript scalars and reads captured tensors afresh', () => {
    let bit = 2;
    const captured = op.tensor(4, { dtype: 'int32' });
    const plan = op.plan((t) => t.bitwiseOr(bit).bitwiseOr(captured), [ints(1)]);
    bit = 64;
    captured.fill_(8);
    expect(plan.run().toArray()).toEqual([11]);
  });

  test('reads the value of a fill when it runs', () => {
    const [target, value] = [op.zeros([3]), op.tensor([1n])];
    const plan = op.plan((t, v) => void t.fill_(v), [target, value]);
    value.fill_(6);
    plan.run();
    expect(target.toArray()).toEqual([6, 6, 6]);
  });

  test('starts each run from the tensors that the function makes', () => {
    const fn = (t) => [op.zeros([1], { dtype: 'int32' }).bitwiseOr_(t), t.bitwiseOr(ints(8))];
    const plan = op.plan(fn, [ints(1)]);
    plan.run();
    expect(plan.run({ inputs: [ints(2)] }).map((t) => t.item())).toEqual([2, 10]);
  });

  test('keeps reads and in-place writes in order', () => {
    const fn = (t) => {
      const before = t.bitwiseOr(8);
      t.index('1:').fill_(0);
      return [before.bitwiseOr(16), t.bitwiseOr(4)];
    };
    const results = op.plan(fn, [ints(1, 2)]).run();
    expect(results.flatMap((t) => t.toArray())).toEqual([25, 26, 5, 4]);
  });

  test('takes other inputs at any offset, in the planned layout only', () => {
    const rows = iota(op, [3, 2], 'int32');
    const plan = op.plan((t) => t.bitwiseOr(8), [rows.select(0, 0)]);
    expect(plan.run({ inputs: [rows.select(0, 2)] }).toArray()).toEqual([12, 13]);
    expect(plan.run().toArray()).toEqual([8, 9]);
    for (const inputs of [
      [ints(1)],
      [rows.index(':2, 0')],
      [op.zeros([2])],
      [],
      [rows, rows],
      [1],
    ]) {
      expectRefusal(op, expect.any(String), () => plan.run({ inputs }));
    }
  });

  test('reads inputs first when rebinding makes them overlap the output', () => {
    const length = 5000;
    const base = iota(op, [length + 1], 'int32');
    const plan = op.plan((t) => t.bitwiseOr(0), [op.zeros([length], { dtype: 'int32' })]);
    plan.run({ inputs: [base.index(':-1')], out: base.index('1:') });
    expect(base.toArray()).toEqual([0, ...Array(length).keys()]);
  });

  test('refuses an input whose storage the plan would overrun', () => {
    const head = ints(1, 2, 3).index(':1');
    const plan = op.plan((t) => t.asStrided([3], [1]).bitwiseOr(0), [head]);
    expect(plan.run({ inputs: [ints(4, 5, 6).index(':1')] }).toArray()).toEqual([4, 5, 6]);
    const inputs = [ints(7)];
    expectRefusal(op, 'INDEX_OUT_OF_RANGE', () => plan.run({ inputs }));
  });

  test('refuses an out that overlaps itself', () => {
    const plan = op.plan((t) => t.bitwiseOr(1), [ints(1, 2)]);
    const out = ints(0).expand([2]);
    expectRefusal(op, 'OVERLAP', () => plan.run({ out }));
  });

  test('returns the part of `out` that a late result filled', () => {
    const plan = op.plan((t) => t.maskedSelect(t.to('bool')), [ints(1, 0, 3)]);
    const out = ints(9, 9, 9, 9);
    expect(plan.run({ out: out.flip([0]) }).toArray()).toEqual([1, 3]);
    expect(out.toArray()).toEqual([9, 9, 3, 1]);
  });

  test('starts each run from the data given to op.tensor', () => {
    const plan = op.plan((t) => ints(8).bitwiseOr_(t), [ints(1)]);
    expect([plan.run().item(), plan.run({ inputs: [ints(2)] }).item()]).toEqual([9, 10]);
  });

  test('tells apart two inputs that were one tensor at planning', () => {
    const x = ints(1);
    const plan = op.plan((a, b) => a.bitwiseOr(b), [x, x]);
    expect(plan.run({ inputs: [ints(2), ints(4)] }).item()).toBe(6);
  });

  test('refuses a workspace that is too small, and unknown options', () => {
    const plan = op.plan((t) => t.log1p().flip([0]).log1p().flip([0]).log1p(), [op.ones([4096])]);
    const out = op.zeros([4096]);
    const workspace = op.workspace(plan.workspaceSize - 1);
    expectRefusal(op, 'WORKSPACE_TOO_SMALL', () => plan.run({ workspace, out }));
    expectRefusal(op, 'INVALID_ARGUMENT', () => plan.run({ output: out }));
    expect(out.toTypedArray().some(Boolean)).toBe(false);
  });
});

describe('the logger', () => {
  test('gets lines for both phases', async () => {
    const lines = [];
    const logged = await createRuntime({ logger: (line) => lines.push(line) });
    const x = logged.ones([4]);
    const linesOf = (action) => {
      lines.length = 0;
      return [action(), lines.join('\n')];
    };
    const [plan, planning] = linesOf(() => logged.plan((t) => t.log1p(), [x]));
    const [, running] = linesOf(() => plan.run());
    expect(planning).toMatch(/workspace/i);
    expect(planning).toContain('log1p');
    expect(running).toContain('log1p');
    expect(running).not.toBe(planning);
  });

  test('may throw without breaking the runtime', async () => {
    const logger = jest.fn();
    const logged = await createRuntime({ logger });
    const x = logged.zeros([1]);
    const failure = new RangeError('mine');
    logger.mockImplementationOnce(() => {
      throw failure;
    });
    expect(() => x.log1p()).toThrow(failure);
    expect(logged.memory().tensors).toBe(1);
    expect(x.log1p().item()).toBe(0);
  });
});
