// op.define. Expected values come from plain loops over toArray or toTypedArray.
const { createRuntime } = require('oplane');
const { ALL, DTYPES } = require('../support/dtypes');
const { expectRefusal, iota, liveMemory } = require('../support/runtime');

const sameAsFirst = ([x]) => x;

const AFFINE = {
  name: 'affine',
  infer: sameAsFirst,
  run: ([x], [y], { scale = 2, shift = 1 }) => {
    for (let i = 0; i < x.data.length; i++) y.data[i] = scale * x.data[i] + shift;
  },
};

const REVERSE = {
  name: 'reverse',
  infer: sameAsFirst,
  run: ([x], [y]) => x.data.forEach((value, i) => (y.data[x.data.length - 1 - i] = value)),
};

const SUM_AND_PRODUCTS = {
  name: 'sumAndProducts',
  infer: ([a]) => [{ shape: [], dtype: 'float64' }, a],
  run: ([a, b], [sum, products]) => {
    for (let i = 0; i < a.data.length; i++) {
      sum.data[0] += products.data[i] = a.data[i] * b.data[i];
    }
  },
};

const flat = (tensor) => Array.from(tensor.toTypedArray());

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return { error };
  }
}

describe.each([1, 2])('on %i threads', (threads) => {
  let op, affine;
  beforeEach(async () => {
    op = await createRuntime({ threads });
    affine = op.define(AFFINE);
  });
  afterEach(() => op.dispose());

  const withRun = (run) => op.define({ name: 'mine', infer: sameAsFirst, run });
  const withInfer = (infer) => op.define({ name: 'mine', infer, run() {} });

  async function queued(plan, options) {
    const stream = op.stream();
    const results = plan.run({ ...options, stream });
    await stream.synchronize();
    return results;
  }

  /** Each calls `operator` with these inputs and options, and gives a promise of the results. */
  const WAYS = {
    eagerly: async (operator, inputs, options) => operator(...inputs, options),
    'in a plan': (operator, inputs, options) =>
      planned(operator, inputs, options, (plan, out) => plan.run({ out })),
    'on a stream': (operator, inputs, options) =>
      planned(operator, inputs, options, (plan, out) => queued(plan, { out })),
  };

  async function planned(operator, inputs, { out, ...options } = {}, run) {
    const plan = op.plan((...xs) => operator(...xs, options), inputs);
    try {
      return await run(plan, out);
    } finally {
      plan.dispose();
    }
  }

  describe.each(Object.keys(WAYS))('called %s, it', (way) => {
    const call = WAYS[way];

    test.each([
      ['a dense tensor', (x) => x],
      ['a transposition', (x) => x.transpose(0, 1)],
      ['a reversed slice', (x) => x.index('::-1, 1::2')],
      ['later rows', (x) => x.index('1:')],
      ['an expansion', (x) => x.select(0, 1).expand([3, 5])],
      ['a tensor of rank 0', (x) => x.index('2, 3')],
      ['an empty tensor', (x) => x.index(':, :0')],
    ])('reads %s', async (_, view) => {
      const x = view(iota(op, [4, 5]));
      const y = await call(affine, [x], { scale: 3 });
      expect(y.shape).toEqual(x.shape);
      expect(flat(y)).toEqual(flat(x).map((value) => 3 * value + 1));
    });

    test('sees every dtype in its storage type', async () => {
      const seen = [];
      const copy = withRun(([x], [y]) => {
        seen.push([x.dtype, y.dtype, x.data.constructor.name, y.data.length, y.shape]);
        y.data.set(x.data);
      });
      for (const dtype of ALL) {
        const x = iota(op, [2, 3]).to(dtype).flip(1);
        expect(flat(await call(copy, [x]))).toEqual(flat(x));
        const { Storage, parts } = DTYPES[dtype];
        expect(seen.pop()).toEqual([dtype, dtype, Storage.name, 6 * parts, [2, 3]]);
      }
    });

    test('gives several results, which start as zeros', async () => {
      const both = op.define(SUM_AND_PRODUCTS);
      for (let turn = 0; turn < 3; turn++) {
        const [sum, products] = await call(both, [op.tensor([1, 2, 3]), op.tensor([4, 5, 6])]);
        expect([sum.dtype, sum.toArray(), products.toArray()]).toEqual([
          'float64',
          32,
          [4, 10, 18],
        ]);
        sum.dispose();
      }
      expect(
        await call(
          withInfer(([x]) => [x]),
          [op.ones([2])],
        ),
      ).toHaveLength(1);
    });

    test('gives a result from empty inputs, or from none', async () => {
      const [sum, products] = await call(op.define(SUM_AND_PRODUCTS), [op.ones([0]), op.ones([0])]);
      expect([sum.item(), products.shape]).toEqual([0, [0]]);
      const squares = op.define({
        name: 'squares',
        infer: (_, { count }) => ({ shape: [count], dtype: 'int32' }),
        run: (_, [y]) => y.data.forEach((_, i) => (y.data[i] = i * i)),
      });
      expect(flat(await call(squares, [], { count: 4 }))).toEqual([0, 1, 4, 9]);
      expect(flat(await call(squares, [], { count: 2 }))).toEqual([0, 1]);
    });

    test('writes to any view', async () => {
      const whole = op.zeros([3, 4]);
      const out = whole.index('::2, ::-2').transpose(0, 1);
      expect(await call(affine, [iota(op, [2, 2])], { out })).toBe(out);
      expect(flat(whole)).toEqual([0, 5, 0, 1, 0, 0, 0, 0, 0, 7, 0, 3]);
    });

    test('writes to an `out` that overlaps its input', async () => {
      const reverse = op.define(REVERSE);
      const x = iota(op, [5]);
      await call(reverse, [x], { out: x });
      expect(flat(x)).toEqual([4, 3, 2, 1, 0]);
      await call(reverse, [x.index(':4')], { out: x.index('1:') });
      expect(flat(x)).toEqual([4, 1, 2, 3, 4]);
    });

    test('writes several results to an array', async () => {
      const [a, b] = [op.tensor([1, 2]), op.tensor([3, 4])];
      const out = [op.ones([], { dtype: 'float64' }), a];
      const results = await call(op.define(SUM_AND_PRODUCTS), [a, b], { out });
      expect(results.map((result, i) => result === out[i])).toEqual([true, true]);
      expect(out.map(flat)).toEqual([[11], [3, 8]]);
    });

    test.each([[new RangeError('mine')], ['text'], [undefined]])(
      'passes on %p from `run`, and leaves `out` as it was',
      async (error) => {
        const failing = withRun((_, [y]) => {
          y.data.fill(9);
          throw error;
        });
        const [x, out] = [op.ones([3]), op.tensor([1, 2, 3])];
        const before = liveMemory(op);
        await expect(call(failing, [x])).rejects.toBe(error);
        await expect(call(failing, [x], { out })).rejects.toBe(error);
        expect(liveMemory(op)).toEqual(before);
        expect(flat(out)).toEqual([1, 2, 3]);
        expect(flat(await call(affine, [x]))).toEqual([3, 3, 3]);
      },
    );

    test('passes on an exception from `infer`', async () => {
      const error = new TypeError('mine');
      const failing = withInfer(() => {
        throw error;
      });
      const x = op.ones([3]);
      const before = liveMemory(op);
      await expect(call(failing, [x])).rejects.toBe(error);
      expect(liveMemory(op)).toEqual(before);
    });

    test.each(['infer', 'run'])('may not call the runtime from `%s`', async (callback) => {
      const x = op.tensor([1, 2]);
      const [plan, workspace] = [op.plan((t) => t.neg(), [x]), op.workspace(1024)];
      const own = op.plan((t) => affine(t), [x]);
      const spare = op.ones([2]);
      // The garbage collector now watches them.
      await null;
      const before = liveMemory(op);
      for (const action of [
        () => op.add(spare, 1),
        () => op.tensor([1]),
        () => op.zeros([2 ** 22]),
        () => spare.neg_(),
        () => spare.equal(spare),
        () => spare.toArray(),
        () => spare.data,
        () => spare.dispose(),
        () => affine(spare),
        () => op.define(AFFINE),
        () => op.plan(() => {}),
        () => plan.run(),
        () => own.run(),
        () => plan.steps,
        () => plan.dispose(),
        () => workspace.dispose(),
        () => op.workspace(16),
        () => op.stream(),
        () => op.scope(() => {}),
        () => op.profile(() => {}),
        () => op.memory(),
        () => op.operators,
        () => op.dispose(),
      ]) {
        const operator = op.define({ ...AFFINE, [callback]: action });
        await expect(call(operator, [x])).rejects.toMatchObject({
          name: 'OplaneError',
          code: 'INVALID_ARGUMENT',
          message: expect.stringContaining(`affine: '${callback}' called the runtime`),
        });
        expect(liveMemory(op)).toEqual(before);
      }
      expect([plan.run({ workspace }), own.run(), spare].map(flat)).toEqual([
        [-1, -2],
        [3, 5],
        [1, 1],
      ]);
    });

    test('carries on after a refusal that `run` catches, and may ask for a shape', async () => {
      const other = op.ones([7]);
      const careful = withRun((_, [y]) => {
        const { error } = thrownBy(() => other.clamp({ min: 0, max: 1 }));
        y.data.set([other.shape[0], Number(error.code === 'INVALID_ARGUMENT')]);
        expect(String(other)).toBe('tensor(<busy>)');
      });
      expect(flat(await call(careful, [op.ones([2])]))).toEqual([7, 1]);
    });

    test('may use another runtime', async () => {
      const other = await createRuntime();
      const theirs = other.define(AFFINE);
      const nested = withRun(([x], [y]) => y.data.set(theirs(other.tensor(x.data)).data));
      expect(flat(await call(nested, [op.tensor([1, 2])]))).toEqual([3, 5]);
    });

    test('works on a tensor that makes the heap grow', async () => {
      const y = await call(affine, [op.ones([1]).expand([2 ** 21])]);
      expect(y.data.every((value) => value === 3)).toBe(true);
      expect(y.size).toBe(2 ** 21);
    });
  });

  test('operators of one name and layout keep their own callbacks and options', () => {
    const x = op.tensor([1, 2]);
    const twin = op.define({ ...REVERSE, name: 'affine' });
    const calls = (t) => [affine(t), twin(t), affine(t, { shift: 5 }), affine(t, undefined)];
    const expected = [
      [3, 5],
      [2, 1],
      [7, 9],
      [3, 5],
    ];
    expect(calls(x).map(flat)).toEqual(expected);
    expect(op.plan(calls, [x]).run().map(flat)).toEqual(expected);
  });

  test('`out` is checked and cast as for other operators', () => {
    const x = op.tensor([1, 2]);
    expect(affine(x, { out: op.zeros([2], { dtype: 'float16' }) }).toArray()).toEqual([3, 5]);
    const both = op.define(SUM_AND_PRODUCTS);
    for (const [code, out, operator = affine] of [
      ['UNSUPPORTED_DTYPE', op.zeros([2], { dtype: 'int32' })],
      ['SHAPE_MISMATCH', op.zeros([3])],
      ['OVERLAP', op.zeros([1]).expand([2])],
      ['INVALID_ARGUMENT', [x]],
      ['INVALID_ARGUMENT', x, both],
      ['INVALID_ARGUMENT', [x], both],
      ['OVERLAP', [x.select(0, 0), x], both],
    ]) {
      const { message } = expectRefusal(op, code, () => operator(x, x, { out }));
      expect(message).toMatch(new RegExp(`^${operator.name}: .*'out'`));
    }
  });

  describe('a plan', () => {
    test('shows one AI CPU step, and runs on other inputs', () => {
      const infer = jest.fn(sameAsFirst);
      const counted = op.define({ ...AFFINE, infer });
      const plan = op.plan((x) => counted(x.mul(x).neg()).abs(), [op.tensor([1, 2])]);
      expect(plan.steps.map(({ ops }) => ops)).toEqual([['mul', 'neg'], ['affine'], ['abs']]);
      expect(plan.steps[1]).toMatchObject({ engine: 'aicpu', dtype: 'float32', shape: [2] });
      const workspace = op.workspace(plan.workspaceSize);
      expect(flat(plan.run({ workspace }))).toEqual([1, 7]);
      expect(flat(plan.run({ workspace, inputs: [op.tensor([3, 4])] }))).toEqual([17, 31]);
      expect(infer.mock.calls).toEqual([[[{ shape: [2], dtype: 'float32' }], {}]]);
    });

    test('writes in place, but not when `run` fails', () => {
      let fails = false;
      const reverse = withRun((inputs, results) => {
        REVERSE.run(inputs, results);
        if (fails) throw new Error('mine');
      });
      const x = op.tensor([1, 2, 3]);
      const plan = op.plan((t) => void reverse(t, { out: t }), [x]);
      plan.run();
      fails = true;
      expect(() => plan.run()).toThrow('mine');
      expect(flat(x)).toEqual([3, 2, 1]);
    });

    test('does not let one run change the options of the next', () => {
      const count = withRun((_, [y], options) => {
        y.data.set([options.runs, options.inner.runs]);
        for (const holder of [options, options.inner]) Reflect.set(holder, 'runs', 9);
      });
      const plan = op.plan((x) => count(x, { runs: 1, inner: { runs: 2 } }), [op.ones([2])]);
      plan.run();
      expect(flat(plan.run())).toEqual([1, 2]);
    });

    test('keeps the options as they were', () => {
      const list = [1];
      const options = {
        list,
        inner: { value: 2, list },
        table: Int32Array.of(3),
        bytes: Buffer.of(4),
        value: 5,
      };
      options.inner.cycle = options.inner;
      const read = withRun((_, [y], { list, inner, table, bytes, value }) =>
        y.data.set([list[0], inner.cycle.value, table[0], bytes[0], value]),
      );
      const plan = op.plan((x) => read(x, options), [op.ones([5])]);
      list[0] = options.inner.value = options.table[0] = options.bytes[0] = options.value = 0;
      expect(flat(plan.run())).toEqual([1, 2, 3, 4, 5]);
    });

    test('keeps what `infer` said, and hides `out` from both callbacks', () => {
      const shape = [2];
      const seen = [];
      const operator = op.define({
        name: 'mine',
        infer: (_, options) => (seen.push(options), { shape, dtype: 'float32' }),
        run: (_, [y], options) => void seen.push(options, y.shape),
      });
      const out = op.ones([2]);
      const plan = op.plan(() => operator({ out, f: Math.abs }));
      shape[0] = 1000;
      plan.run();
      expect(seen).toEqual([{ f: Math.abs }, { f: Math.abs }, [2]]);
    });

    test('refuses an input whose size is late', () => {
      const x = op.ones([3]);
      const late = () => op.plan((t) => affine(t, t.maskedSelect(t.gt(0))), [x]);
      expect(expectRefusal(op, 'INVALID_ARGUMENT', late).message).toMatch(
        /^affine: the size of dimension 0 of 'inputs\[1\]' is known only when/,
      );
    });

    test('goes on recording after a call that failed', () => {
      const plan = op.plan(
        (x) => {
          expect(() => withRun(() => {})(x, { out: op.zeros([9]) })).toThrow("'out'");
          expect(() => withInfer(() => x.neg())(x)).toThrow('called the runtime');
          return affine(x);
        },
        [op.tensor([1, 2])],
      );
      expect(flat(plan.run())).toEqual([3, 5]);
    });
  });

  describe('a stream', () => {
    const chain = (operator, length) =>
      op.plan((x) => Array.from({ length }).reduce((y) => operator(y), x), [op.zeros([1])]);

    test('gives each of many runs its own callbacks, disposed plans included', async () => {
      const stream = op.stream();
      let x = op.zeros([1]);
      let expected = 0;
      for (let shift = 0; shift < 300; shift++) {
        const step = shift % 3 ? (t) => affine(t, { scale: 1, shift }) : (t) => t.add(shift);
        const plan = op.plan(step, [x]);
        x = plan.run({ stream });
        plan.dispose();
        expected += shift;
      }
      await stream.synchronize();
      expect(x.item()).toBe(expected);
    });

    test('is woken for each callback, without waiting for its timer', async () => {
      const start = performance.now();
      const count = await queued(chain((x) => affine(x, { scale: 1 }), 400));
      expect(count.item()).toBe(400);
      expect(performance.now() - start).toBeLessThan(20_000);
    });

    test('lets timers fire between slow callbacks', async () => {
      const events = [];
      const slow = withRun(() => {
        if (events.push('run') === 1) setTimeout(() => events.push('timer'));
        for (const end = performance.now() + 5; performance.now() < end;);
      });
      await queued(chain(slow, 6));
      expect(events).toContain('timer');
      expect(events.at(-1)).toBe('run');
    });

    test('goes on after a run whose callback throws', async () => {
      const error = new Error('mine');
      const failing = withRun(() => {
        throw error;
      });
      const stream = op.stream();
      const [lost, kept] = [failing, affine].map((operator) => chain(operator, 2).run({ stream }));
      await expect(stream.synchronize()).rejects.toBe(error);
      expect([lost.disposed, kept.item()]).toEqual([true, 3]);
    });

    test('leaves eager calls free while a run waits for its callback', async () => {
      const result = queued(chain(affine, 3));
      for (const end = performance.now() + 30; performance.now() < end;) {
        expect(
          op.scope(() =>
            affine(op.ones([2 ** 18]), { shift: 4 })
              .amax()
              .item(),
          ),
        ).toBe(6);
      }
      expect((await result).item()).toBe(7);
    });

    test('lets a callback abort the runs behind it', async () => {
      const controller = new AbortController();
      const options = { stream: op.stream(), signal: controller.signal };
      const aborting = withRun(() => controller.abort());
      const [first, second] = [aborting, affine].map((each) => chain(each, 2).run(options));
      await expect(options.stream.synchronize()).rejects.toMatchObject({ code: 'ABORTED' });
      expect([first.item(), second.disposed]).toEqual([0, true]);
    });

    test('calls nothing once the runtime is disposed', async () => {
      const run = jest.fn();
      const result = queued(chain(withRun(run), 2));
      // Long enough for the queue's thread to ask.
      for (const end = performance.now() + 30; performance.now() < end;);
      op.dispose();
      await expect(result).rejects.toMatchObject({ code: 'DISPOSED' });
      await new Promise((resolve) => setTimeout(resolve, 20));
      expect(run).not.toHaveBeenCalled();
      expect(() => op.define(AFFINE)).toThrow('the runtime was disposed');
    });
  });
});

describe('a refusal', () => {
  let op, x;
  beforeAll(async () => {
    op = await createRuntime({ maxMemory: 2 ** 24 });
    x = op.ones([2]);
  });

  test.each([
    [undefined, /'definition' is undefined/],
    [{ ...AFFINE, name: undefined }, /'name' is undefined/],
    [{ ...AFFINE, name: '' }, /'name' is ""/],
    [{ ...AFFINE, name: 'a\0b' }, /'name' .* printable/],
    [{ ...AFFINE, name: 'a'.repeat(101) }, /'name' .* 1 to 100/],
    [{ ...AFFINE, infer: 1 }, /'infer' is 1/],
    [{ ...AFFINE, infer: async () => {} }, /'infer' .* synchronous/],
    [{ ...AFFINE, run: async () => {} }, /'run' .* synchronous/],
    [{ ...AFFINE, *run() {} }, /'run' .* synchronous/],
    [{ ...AFFINE, rum() {} }, /unknown option 'rum'/],
  ])('of definition %# names the cause', (definition, message) => {
    expect(expectRefusal(op, 'INVALID_ARGUMENT', () => op.define(definition)).message).toMatch(
      message,
    );
  });

  const floats = (shape) => ({ shape, dtype: 'float32' });
  test.each(
    [
      [undefined, /'infer\(\)' is undefined; expected {shape, dtype}/],
      [[], /no results/],
      [[floats([1]), null], /'infer\(\)\[1\]' is null/],
      [{ dtype: 'int8' }, /'infer\(\).shape' is undefined/],
      [floats([2, -1]), /shape\[1\]' is -1/],
      [floats([1.5]), /shape\[0\]' is 1.5/],
      [floats([NaN]), /shape\[0\]' is NaN/],
      [floats(Array(9).fill(1)), /rank of at most 8/],
      [{ shape: [1], dtype: 'float8' }, /dtype' is "float8"/],
      [Promise.resolve(), /'infer' returned a promise/],
      [floats([2 ** 40, 2 ** 40]), /shape/, 'OUT_OF_MEMORY'],
      [[floats([1]), floats([2 ** 26])], /cannot allocate/, 'OUT_OF_MEMORY'],
    ].map(([answer, message, code = 'INVALID_ARGUMENT']) => ({ answer, message, code })),
  )('of what `infer` returns says $message', ({ answer, message, code }) => {
    const operator = op.define({ ...AFFINE, infer: () => answer });
    const error = expectRefusal(op, code, () => operator(x));
    expect(error.message).toMatch(/^affine: /);
    expect(error.message).toMatch(message);
  });

  test('of a promise from `run` says so', () => {
    const operator = op.define({ ...AFFINE, run: () => Promise.reject(new Error('late')) });
    expect(expectRefusal(op, 'INVALID_ARGUMENT', () => operator(x)).message).toMatch(
      /'run' returned a promise/,
    );
  });

  test('of an input names it', async () => {
    const affine = op.define(AFFINE);
    const gone = op.ones([1]);
    gone.dispose();
    for (const [code, input] of [
      ['INVALID_ARGUMENT', 3],
      ['INVALID_ARGUMENT', [x]],
      ['INVALID_ARGUMENT', (await createRuntime()).ones([1])],
      ['DISPOSED', gone],
    ]) {
      expect(expectRefusal(op, code, () => affine(x, input)).message).toMatch(
        /^affine: 'inputs\[1\]'/,
      );
    }
  });
});

describe('a name', () => {
  test.each(['log1p', 'a"b\\c', '(.*[{}', 'größe 📐', 'in_place_'])(
    '%s is only a label',
    async (name) => {
      const lines = [];
      const op = await createRuntime({ platform: 'ascend910', logger: (line) => lines.push(line) });
      const operator = op.define({ ...AFFINE, name });
      const x = op.tensor([1, 2]);
      const { result, steps } = op.profile(() => operator(x));
      expect(flat(result)).toEqual([3, 5]);
      expect(steps).toMatchObject([{ ops: [name], engine: 'aicpu' }]);
      expect(lines.at(-1)).toContain(`phase 2: ${name} -> float32 [2] on the AI CPU`);
      const out = op.zeros([3]);
      const { message } = expectRefusal(op, 'SHAPE_MISMATCH', () => operator(x, { out }));
      expect(message).toBe(`${name}: 'out' has shape [3]; expected [2]`);
      expect(op[name]).not.toBe(operator);
    },
  );
});
