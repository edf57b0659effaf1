// What the garbage collector releases.
const { execFileSync } = require('node:child_process');
const { forgetfulLoop } = require('../support/heap');

/** Collects until `done()`, or for about ten seconds. */
async function collectUntil(done) {
  for (let round = 0; round < 1000 && !done(); round++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    globalThis.gc();
  }
}

/**
 * What `scenario` gives for a runtime in a process of its own, where no other test's finalizers
 * can hold up its own.
 */
function outcomeOf(scenario, options = {}, flags = ['--expose-gc']) {
  const program = `${collectUntil}
    require(${JSON.stringify(require.resolve('oplane'))})
      .createRuntime(${JSON.stringify(options)})
      .then(${scenario})
      .then((outcome) => console.log(JSON.stringify(outcome)));`;
  return JSON.parse(execFileSync(process.execPath, [...flags, '-e', program]));
}

test('forgotten handles and plans are released', () => {
  const outcome = outcomeOf(async (op) => {
    const kept = op.tensor([1, 2]);
    (() => {
      for (let i = 0; i < 100; i++) op.zeros([256]).log1p();
      op.plan((x) => x.log1p(), [op.zeros([256])]);
    })();
    await collectUntil(() => op.memory().bytes === 8);
    return { ...op.memory(), kept: kept.toArray() };
  });
  expect(outcome).toMatchObject({ tensors: 1, bytes: 8, kept: [1, 2] });
});

test('a disposed handle is not released again', () => {
  const outcome = outcomeOf(async (op) => {
    (() => op.tensor([1]).dispose())();
    const successor = op.tensor([2]);
    (() => op.tensor([3]))();
    await collectUntil(() => op.memory().tensors <= 1);
    return { ...op.memory(), successor: successor.toArray() };
  });
  expect(outcome).toMatchObject({ tensors: 1, successor: [2] });
});

test('a tensor whose `data` is in use is spared', () => {
  const outcome = outcomeOf(async (op) => {
    const data = (() => {
      op.tensor([9]);
      return op.tensor([1, 2, 3]).data;
    })();
    await collectUntil(() => op.memory().tensors <= 1);
    return { ...op.memory(), data: [...data] };
  });
  expect(outcome).toMatchObject({ tensors: 1, data: [1, 2, 3] });
});

test('the heap of a disposed threaded runtime is released', () => {
  const outcome = outcomeOf(async () => {
    let isReleased = false;
    globalThis.registry = new FinalizationRegistry(() => (isReleased = true));
    await require('oplane')
      .createRuntime({ threads: 2 })
      .then((op) => {
        globalThis.registry.register(op.zeros([1]).data.buffer);
        op.dispose();
      });
    await collectUntil(() => isReleased);
    return isReleased;
  });
  expect(outcome).toBe(true);
});

test('only plans and queued runs keep the callbacks of op.define', () => {
  const outcome = outcomeOf(async (op) => {
    const released = [];
    globalThis.registry = new FinalizationRegistry((name) => released.push(name));
    const define = (name) => {
      const run = (_, [y]) => y.data.fill(7);
      globalThis.registry.register(run, name);
      return op.define({ name, infer: () => ({ shape: [], dtype: 'int32' }), run });
    };
    const stream = op.stream();
    const kept = op.plan(define('kept'));
    const queued = (() => {
      define('eager')();
      op.plan(define('planned')).run();
      return op.plan(define('queued')).run({ stream });
    })();
    globalThis.gc();
    await stream.synchronize();
    await collectUntil(() => released.length >= 3);
    return { released: released.sort(), values: [kept.run().item(), queued.item()] };
  });
  expect(outcome).toEqual({ released: ['eager', 'planned', 'queued'], values: [7, 7] });
});

describe('with no flags, a loop that never disposes of anything', () => {
  test.each([
    ['a timer', () => new Promise((resolve) => setTimeout(resolve))],
    ['setImmediate', () => new Promise((resolve) => setImmediate(resolve))],
  ])('runs on if it waits for %s', (_, pause) => {
    const scenario = `(op) => (${forgetfulLoop})(op, ${pause})`;
    expect(outcomeOf(scenario, { maxMemory: 2 ** 29 }, [])).toBe(400);
  });

  test('is told what to do if it never yields', () => {
    const scenario = `(op) => (${forgetfulLoop})(op, () => {}).catch(({ message }) => message)`;
    expect(outcomeOf(scenario, { maxMemory: 2 ** 27 }, [])).toMatch(/dispose.*scope/);
  });
});

test('a program that releases its tensors is not made to collect again and again', () => {
  const scenario = async (op) => {
    const resident = op.empty([50 * 2 ** 20]);
    let ballasts = 0;
    globalThis.ArrayBuffer = new Proxy(ArrayBuffer, {
      construct: (Class, args) => (ballasts++, new Class(...args)),
    });
    for (let request = 0; request < 100; request++) {
      const arena = op.arena();
      arena.own(op.empty([2 ** 20]));
      await new Promise((resolve) => setImmediate(resolve));
      arena.dispose();
      resident.index(0).dispose();
      await null;
    }
    return ballasts;
  };
  expect(outcomeOf(scenario, { maxMemory: 2 ** 29 }, [])).toBeLessThan(3);
});
