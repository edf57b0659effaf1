// op.compile: a plan for each kind of call.
const { createRuntime } = require('oplane');
const { expectRefusal, iota, liveMemory } = require('../support/runtime');

let op;
beforeEach(async () => {
  op = await createRuntime();
});

/** A compiled function, and the mock that counts its plannings. */
function counted(fn, options) {
  const planning = jest.fn(fn);
  return [op.compile(planning, options), () => planning.mock.calls.length];
}

test('it plans once for each layout', () => {
  const [doubled, plans] = counted((x) => x.mul(2));
  const square = iota(op, [2, 2]);
  const inputs = [square, square.T, square.to('int32'), iota(op, [3])];
  for (const x of [...inputs, ...inputs, square.add(1)]) {
    expect(doubled(x).toJSON()).toEqual(x.mul(2).toJSON());
  }
  expect(plans()).toBe(inputs.length);
});

test('it plans once for each set of other values, at any depth', () => {
  const [scaled, plans] = counted(({ parts }, { by }) => op.cat(parts).mul(by));
  const [a, b] = [op.tensor([1n]), op.tensor([2n])];
  const factors = [2, 2n, 0.5, op.scalar(2, 'float'), true, 0, -0];
  for (const by of [...factors, ...factors]) {
    expect(scaled({ parts: [a, b] }, { by }).toJSON()).toEqual(op.cat([a, b]).mul(by).toJSON());
  }
  expect(plans()).toBe(factors.length);
  expect(scaled({ parts: [b, a, b] }, { by: 2 }).toNumbers()).toEqual([4, 2, 4]);
});

test('a tensor that was passed twice need not be the next time', () => {
  const difference = op.compile((a, b) => a.sub(b));
  const [x, y] = [op.tensor([5]), op.tensor([3])];
  expect([difference(x, x).item(), difference(x, y).item(), difference(y, y).item()]).toEqual([
    0, 2, 0,
  ]);
});

test('it keeps the maxPlans plans that were used last', () => {
  const [filled, plans] = counted((length) => op.ones([length]), { maxPlans: 2 });
  const plansAfter = (length) => (filled(length).dispose(), plans());
  expect([1, 2, 1, 3, 1, 2].map(plansAfter)).toEqual([1, 2, 2, 3, 3, 4]);
});

test('its memory is bounded, and dispose releases it', () => {
  const windowed = op.compile((x) => x.mul(op.tensor(new Float32Array(1024)).sum()), {
    maxPlans: 3,
  });
  for (let length = 1; length < 200; length++) op.scope(() => void windowed(op.ones([length])));
  expect(op.memory().bytes).toBe(3 * 4096);
  windowed[Symbol.dispose]();
  expect(liveMemory(op)).toEqual({ tensors: 0, bytes: 0 });
  expectRefusal(op, 'DISPOSED', () => windowed());
});

test('it holds none of its arguments, and outlives the scope and arena of its first call', () => {
  const [total, plans] = counted((x) => x.sum());
  for (const value of [1.5, 2.5]) {
    const arena = op.arena();
    expect(op.scope(() => total(arena.own(op.full([1000], value))).item())).toBe(1000 * value);
    arena.dispose();
    expect(liveMemory(op)).toEqual({ tensors: 0, bytes: 0 });
  }
  expect(plans()).toBe(1);
});

test('it reads captured tensors on every call, and may write to its arguments', () => {
  const [step, x] = [op.tensor(1), op.zeros([1])];
  const advance = op.compile((a) => void a.add_(step));
  advance(x);
  step.fill_(10);
  expect([advance(x), x.item()]).toEqual([undefined, 11]);
});

test('inside a plan or another compiled function, it fuses with what is around it', () => {
  const square = op.compile((x) => x.mul(x));
  const x = op.tensor([1, 2]);
  const plan = op.plan((a) => square(a.add(1)).neg(), [x]);
  expect([plan.steps.length, plan.run().toArray()]).toEqual([1, [-4, -9]]);
  expect(
    op
      .compile((a) => square(square(a)))(x)
      .toArray(),
  ).toEqual([1, 16]);
  const both = op.compile((a) => ({ parts: [a.neg(), a.abs()] }));
  op.plan((a) => expect(both(a)[Symbol.dispose]).toBeInstanceOf(Function), [x]);
});

test('a failure keeps no plan, and later calls work', () => {
  const product = op.compile((a, b) => a.matmul(b));
  const [x, y] = [op.ones([2, 2]), op.ones([3])];
  expectRefusal(op, 'SHAPE_MISMATCH', () => product(x, y));
  expect(product(y, y).item()).toBe(3);
});

test('what it could not tell apart between calls is refused', () => {
  const compiled = op.compile(() => op.ones([1]));
  const cyclic = {};
  cyclic.self = cyclic;
  for (const argument of [() => 1, new Map(), new Float32Array(1), cyclic]) {
    expectRefusal(op, 'INVALID_ARGUMENT', () => compiled(argument));
  }
  expectRefusal(op, 'INVALID_ARGUMENT', () => op.compile(() => {}, { maxPlans: 0 }));
});
