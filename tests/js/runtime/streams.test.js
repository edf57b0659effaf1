const { getEventListeners } = require('node:events');
const { createRuntime } = require('oplane');
const { expectRefusal, iota, liveMemory } = require('../support/runtime');

describe.each([1, 2])('a stream on %i threads', (threads) => {
  let op;
  let stream;
  beforeEach(async () => {
    op = await createRuntime({ threads });
    stream = op.stream();
  });
  afterEach(() => op.dispose());

  /** Queues enough work that what is queued next cannot start before the next few statements. */
  function queueBallast() {
    const chain = (x) => void Array.from({ length: 40 }, () => x.log1p_());
    op.scope(() => op.plan(chain, [op.ones([2 ** 20])]).run({ stream }));
  }

  test('keeps the order of runs, which may feed each other', async () => {
    const x = iota(op, [3], 'int32');
    const double = op.plan((t) => void t.mul_(2), [x]);
    const next = op.plan((t) => t.add(1), [x]);
    double.run({ stream });
    const y = next.run({ stream });
    double.run({ stream: op.stream(), inputs: [y] });
    double.run({ stream });
    await stream.synchronize();
    expect([x.toArray(), y.toArray()]).toEqual([
      [0, 4, 8],
      [2, 6, 10],
    ]);
  });

  test('makes all that a run uses BUSY, and nothing else', async () => {
    const [x, other] = [op.ones([4]), op.ones([4])];
    const plan = op.plan((t) => t.neg(), [x]);
    const twin = op.plan((t) => t.neg(), [other]);
    const workspace = op.workspace(plan.workspaceSize);
    const y = plan.run({ stream, workspace });
    const view = x.flip([0]);
    for (const touch of [
      () => y.toArray(),
      () => y.data,
      () => x.toTypedArray(),
      () => view.fill_(0),
      () => other.add(y),
      () => other.neg({ out: x }),
      () => plan.run({ inputs: [other] }),
      () => twin.run({ workspace }),
    ]) {
      expectRefusal(op, 'BUSY', touch);
    }
    expect([y.shape, String(y), twin.run().toArray()[0]]).toEqual([[4], 'tensor(<busy>)', -1]);
    await stream.synchronize();
    expect(y.add(x).toArray()).toEqual([0, 0, 0, 0]);
  });

  test('gives each run its own late shape once it is over', async () => {
    const x = iota(op, [4]);
    const plan = op.plan((t, least) => t.maskedSelect(t.ge(least)), [x, op.tensor(0)]);
    const [few, many] = [3, 1].map((least) => plan.run({ stream, inputs: [x, op.tensor(least)] }));
    plan.run({ stream }).dispose();
    const part = plan.run({ stream, inputs: [x, op.tensor(2)], out: op.zeros([4]) });
    expectRefusal(op, 'BUSY', () => few.shape);
    expectRefusal(op, 'BUSY', () => few.flip([0]));
    await stream.synchronize();
    expect([few, many, part].map((t) => t.toArray())).toEqual([[3], [1, 2, 3], [2, 3]]);
  });

  test('keeps what a run uses alive, and no longer', async () => {
    queueBallast();
    const y = op.scope(() => {
      const plan = op.plan((t) => t.add(1), [iota(op, [3])]);
      return plan.run({ stream, workspace: op.workspace(plan.workspaceSize) });
    });
    op.scope(() => void op.full([3], 9));
    await stream.synchronize();
    expect(y.toArray()).toEqual([1, 2, 3]);
    expect(liveMemory(op)).toEqual({ tensors: 1, bytes: 12 });
  });

  test('rejects once, with the first error', async () => {
    const x = iota(op, [3]);
    const at = (index) => [x, op.tensor(Int32Array.of(index))];
    const plan = op.plan((t, index) => t.indexSelect(0, index), at(0));
    const [failed, , fine] = [7, 8, 2].map((index) => plan.run({ stream, inputs: at(index) }));
    await expect(stream.synchronize()).rejects.toMatchObject({
      code: 'INDEX_OUT_OF_RANGE',
      message: expect.stringMatching(/indexSelect.*7/),
    });
    await stream.synchronize();
    expect([failed.disposed, fine.item()]).toEqual([true, 2]);
  });

  test('rejects each who waits for a run that fails, and no one else', async () => {
    const x = iota(op, [3]);
    const at = (index) => [x, op.tensor(Int32Array.of(index))];
    const plan = op.plan((t, index) => t.indexSelect(0, index), at(0));
    const waits = [1, 7, 2].map((index) => {
      plan.run({ stream, inputs: at(index) });
      return stream.synchronize();
    });
    const later = waits[1].catch(() => stream.synchronize());
    const outcomes = await Promise.allSettled([...waits, stream.synchronize(), later]);
    expect(outcomes.map(({ status }) => status === 'rejected')).toEqual([
      false,
      true,
      true,
      true,
      false,
    ]);
  });

  test('listens once to a signal that cancels many runs', async () => {
    const x = op.zeros([1]);
    const plan = op.plan((t) => void t.add_(1), [x]);
    const controller = new AbortController();
    const { signal } = controller;
    queueBallast();
    for (let i = 0; i < 20; i++) plan.run({ stream, signal });
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    controller.abort();
    await expect(stream.synchronize()).rejects.toMatchObject({ code: 'ABORTED' });
    expect([x.item(), getEventListeners(signal, 'abort')]).toEqual([0, []]);
  });

  test('cancels what has not started', async () => {
    const x = op.zeros([1]);
    const plan = op.plan((t) => void t.add_(1), [x]);
    const controller = new AbortController();
    const { signal } = controller;
    queueBallast();
    plan.run({ stream, signal });
    plan.run({ stream });
    controller.abort();
    expectRefusal(op, 'ABORTED', () => plan.run({ stream, signal }));
    await expect(stream.synchronize()).rejects.toMatchObject({ code: 'ABORTED' });
    expect(x.item()).toBe(1);
  });

  const queueSvd = () =>
    op.plan((x) => x.svd(), [op.randn([400, 400], { seed: 1 })]).run({ stream });

  test.each([queueBallast, queueSvd])('lets timers run during one long step: %p', async (queue) => {
    let ticks = 0;
    queue();
    const timer = setInterval(() => ticks++, 1);
    await stream.synchronize();
    clearInterval(timer);
    expect(ticks).toBeGreaterThan(2);
  });

  test('survives the heap growing under a run', async () => {
    const x = iota(op, [1024]).expand([2048, 1024]);
    const plan = op.plan((t) => t.log1p().sum({ dim: 0 }), [x]);
    const expected = plan.run().toArray();
    const results = Array.from({ length: 8 }, () => plan.run({ stream }));
    const { heapBytes } = op.memory();
    for (let i = 0; i < 8; i++)
      op.empty([2 ** 23])
        .index('-1')
        .fill_(1);
    expect(op.memory().heapBytes).toBeGreaterThan(heapBytes);
    await stream.synchronize();
    for (const result of results) expect(result.toArray()).toEqual(expected);
  });

  test('refuses what it can when the run is queued', () => {
    const plan = op.plan((t) => t.log1p().neg(), [op.ones([4096])]);
    const workspace = op.workspace(0);
    expectRefusal(op, 'WORKSPACE_TOO_SMALL', () => plan.run({ stream, workspace }));
    expectRefusal(op, 'INVALID_ARGUMENT', () => plan.run({ stream: {} }));
    expectRefusal(op, 'INVALID_ARGUMENT', () => plan.run({ stream, signal: {} }));
  });

  test('ends with its runtime', async () => {
    const x = op.ones([1]);
    x.item();
    queueBallast();
    op.dispose();
    await expect(stream.synchronize()).rejects.toMatchObject({ code: 'DISPOSED' });
    for (const use of [() => x.item(), () => x.neg(), () => op.ones([1]), () => op.tensor(1)]) {
      expect(use).toThrow(expect.objectContaining({ code: 'DISPOSED' }));
    }
    x.dispose();
  });
});
