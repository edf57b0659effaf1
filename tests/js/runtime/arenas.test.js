// Lifetimes that span an `await`: op.arena, op.keep, and results that are disposed together.
const { setImmediate: nextTask } = require('node:timers/promises');
const { createRuntime } = require('oplane');
const { Dice } = require('../../reliability/support/dice');
const { expectRefusal, liveMemory } = require('../support/runtime');

const NOTHING = { tensors: 0, bytes: 0 };

let op;
beforeEach(async () => {
  op = await createRuntime();
});

const disposedOf = (...handles) => handles.map(({ disposed }) => disposed);

describe('an arena', () => {
  test('takes all that is computed from what it owns', () => {
    const [arena, weights] = [op.arena(), op.ones([2, 2])];
    const plan = op.plan((a) => ({ parts: [a.neg()] }), [weights]);
    const compiled = op.compile((a) => a.neg());
    const twice = op.define({ name: 'twice', infer: ([a]) => a, run() {} });
    const before = liveMemory(op);

    const x = op.ones([2, 2]);
    expect(arena.own(x)).toBe(x);
    const made = [
      weights.matmul(x).relu(),
      x.T,
      x.sort().indices,
      x.split(1)[1],
      op.cat([weights, x]),
      weights.clamp({ max: x }),
      weights.index(x.gt(0)),
      x.index([0]),
      [...x][0],
      plan.run({ inputs: [x] }).parts[0],
      compiled(x),
      twice(x),
    ];
    arena[Symbol.dispose]();
    expect(disposedOf(arena, ...made)).not.toContain(false);
    expect(liveMemory(op)).toEqual(before);
    expect(weights.disposed).toBe(false);
  });

  test('does not take a tensor that is only written to', () => {
    const [arena, total] = [op.arena(), op.zeros([2])];
    const x = arena.own(op.ones([2]));
    op.add(total.add_(x), x, { out: total });
    arena.dispose();
    expect(total.toArray()).toEqual([2, 2]);
  });

  test('that is newest takes a result of several', () => {
    const [older, newer] = [op.arena(), op.arena()];
    const [b, a] = [newer.own(op.ones([1])), older.own(op.ones([1]))];
    const sums = [a.add(b), b.add(a)];
    newer.dispose();
    expect(disposedOf(a, b, ...sums)).toEqual([false, true, true, true]);
  });

  test('takes a tensor out of its scope, and out of another arena', () => {
    const [first, second] = [op.arena(), op.arena()];
    let x;
    op.scope(() => void (x = first.own(op.ones([1]))));
    second.own({ list: [x] });
    first.dispose();
    expect(x.disposed).toBe(false);
    second.dispose();
    expect(liveMemory(op)).toEqual(NOTHING);
  });

  test('lets a scope inside it release intermediates early', () => {
    const arena = op.arena();
    const x = arena.own(op.ones([1]));
    const y = op.scope(() => x.add(1).mul(2));
    expect([op.memory().tensors, y.item()]).toEqual([2, 4]);
    arena.dispose();
    expect(liveMemory(op)).toEqual(NOTHING);
  });

  test('and a scope see nothing behind a stream or an arena', () => {
    const [arena, other] = [op.arena(), op.ones([1])];
    arena.own(op.scope(() => ({ arena, stream: op.stream(), y: op.ones([1]).neg() })));
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.keep(arena));
    arena.dispose();
    expect([other.disposed, op.memory().tensors]).toEqual([false, 1]);
  });

  test('refuses what it cannot own, and owns none of it', () => {
    const [arena, x, gone] = [op.arena(), op.ones([1]), op.ones([1])];
    gone.dispose();
    expectRefusal(op, 'INVALID_ARGUMENT', () => arena.own(7));
    expectRefusal(op, 'DISPOSED', () => arena.own([x, gone]));
    arena.dispose();
    arena.dispose();
    expectRefusal(op, 'DISPOSED', () => arena.own(x));
    expect(x.item()).toBe(1);
  });
});

test('op.keep takes a tensor out of its scopes and its arena', () => {
  const arena = op.arena();
  const x = arena.own(op.ones([1]));
  let kept;
  op.scope(() => op.scope(() => void (kept = op.keep(x.add(1)))));
  const later = kept.add(1);
  arena.dispose();
  expect([kept.item(), later.item(), op.memory().tensors]).toEqual([2, 3, 2]);
});

test('several results are disposed together, and are otherwise plain', () => {
  const x = op.tensor([2, 1]);
  const plan = op.plan((a) => ({ parts: [a.neg(), a.abs()] }), [x]);
  const results = [x.sort(), x.split(1), plan.run()];
  expect(results.map(Object.keys)).toEqual([['values', 'indices'], ['0', '1'], ['parts']]);
  expect(Object.getOwnPropertySymbols({ ...results[0] })).toEqual([]);
  expect(Array.isArray(results[1])).toBe(true);
  for (const result of results) result[Symbol.dispose]();
  expect(op.memory().tensors).toBe(1);
});

test.each([1, 2])('50 requests interleave, fail and abort on %d threads', async (threads) => {
  const shared = await createRuntime({ threads });
  const dice = new Dice();
  const weights = shared.full([64], 2);
  const plan = shared.plan((x) => x.mul(weights), [weights]);
  const before = liveMemory(shared);
  const pause = async () => {
    for (let turns = dice.below(4); turns >= 0; turns--) await (dice.oneIn(2) ? nextTask() : null);
  };

  async function handle(id) {
    const [arena, stream, controller] = [shared.arena(), shared.stream(), new AbortController()];
    try {
      await pause();
      const x = arena.own(shared.full([64], id + 0.5));
      await pause();
      const doubled = plan.run({ inputs: [x.floor()], stream, signal: controller.signal });
      if (id % 5 === 1) controller.abort(new Error('aborted'));
      // This one leaves with its run still queued.
      if (id % 5 === 2) throw new Error('rejected');
      await stream.synchronize();
      // On another thread, the run may have begun before it was aborted.
      controller.signal.throwIfAborted();
      const { values } = doubled.add(x).sort();
      await pause();
      return values.sum().item();
    } catch {
      return 'failed';
    } finally {
      arena.dispose();
    }
  }

  const ids = Array.from({ length: 50 }, (_, id) => id);
  const expected = ids.map((id) => ([1, 2].includes(id % 5) ? 'failed' : 64 * (3 * id + 0.5)));
  expect(await Promise.all(ids.map(handle))).toEqual(expected);
  const last = shared.stream();
  const result = plan.run({ stream: last });
  await last.synchronize();
  result.dispose();
  expect(liveMemory(shared)).toEqual(before);
  shared.dispose();
});
