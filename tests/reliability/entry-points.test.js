// Puts every wrong value in every place that takes one, outside the operators.
const { createRuntime, OplaneError } = require('oplane');
const { expectRefusal, liveMemory } = require('../js/support/runtime');
const { Dice } = require('./support/dice');
const { Judge } = require('./support/judge');
const { NUMBERS, OwnError, throwOwn, Values, withGetter } = require('./support/values');

const MAX_MEMORY = 2 ** 23;

let op, values, wrongValues;
beforeAll(async () => {
  op = await createRuntime({ maxMemory: MAX_MEMORY });
  values = new Values(op, await createRuntime(), new Dice());
  wrongValues = [...values.pool, ...NUMBERS];
});

const floats = () => new Float32Array(6);
const pair = () => op.plan((x) => ({ sum: x.add(1), parts: [x.neg()] }), [op.ones([3])]);
const defined = (fields) => op.define({ name: 'mine', infer: ([x]) => x, run() {}, ...fields });
const inferring = (answer) => defined({ infer: () => answer })();
function compiled(fn, options, ...args) {
  const call = op.compile(fn, options);
  try {
    call(op.ones([1]), ...args);
  } finally {
    call.dispose();
  }
}

const PLACES = {
  'tensor: data': (v) => op.tensor(v),
  'tensor: an item': (v) => op.tensor([1, v]),
  'tensor: an integer': (v) => op.tensor([v], { dtype: 'int64' }),
  'tensor: a complex item': (v) => op.tensor([v], { dtype: 'complex32' }),
  'tensor: options': (v) => op.tensor(floats(), v),
  'tensor: dtype': (v) => op.tensor(floats(), { dtype: v }),
  'tensor: shape': (v) => op.tensor(floats(), { shape: v }),
  'tensor: a size': (v) => op.tensor([], { shape: [v, 0, v] }),
  'tensor: a strided size': (v) => op.tensor(floats(), { shape: [v, v], offset: 0 }),
  'tensor: strides': (v) => op.tensor(floats(), { shape: [2], strides: v }),
  'tensor: a stride': (v) => op.tensor(floats(), { shape: [2, 2], strides: [v, v] }).toArray(),
  'tensor: offset': (v) => op.tensor(floats(), { shape: [2], offset: v }).toArray(),
  'toArray of empty rows': (v) => op.empty([v, v, 0]).toArray(),
  'toTypedArray of a view': (v) => op.ones([1]).expand([v]).toTypedArray(),
  'String of a view': (v) => String(op.ones([1]).expand([v])),
  'tensor: a typed row': (v) => op.tensor([floats(), v]),
  'tensor: the dtype of bytes': (v) => op.tensor(floats().buffer, { dtype: v }),
  'tensor: the shape of bytes': (v) => op.tensor(floats().buffer, { shape: v }),
  toTypedArray: (v) => op.ones([2]).toTypedArray(v),
  dataAs: (v) => op.ones([2]).dataAs(v),
  toNumbers: (v) => op.ones([2]).toNumbers(v),
  write: (v) => op.ones([6]).write(v),
  readInto: (v) => op.ones([2, 3]).T.readInto(v),
  'index: a subscript': (v) => op.ones([2, 2]).index([0], v),
  'index: an item': (v) => op.ones([2, 2]).index([0, v]),
  'indexPut: subscripts': (v) => op.ones([2, 2]).indexPut_(v, 1),
  'indexPut: values': (v) => op.ones([2, 2]).indexPut_([[0]], v),
  'a method: this': (v) => op.ones([1]).abs.call(v),
  'scalar: value': (v) => op.scalar(v, 'float'),
  'scalar: kind': (v) => op.scalar(1, v),
  'define: definition': (v) => op.define(v),
  'define: name': (v) => defined({ name: v })(op.ones([1])),
  'define: run': (v) => defined({ run: v })(op.ones([1])),
  'infer: result': (v) => inferring(v),
  'infer: shape': (v) => inferring({ shape: v, dtype: 'int8' }),
  'infer: a size': (v) => inferring([{ shape: [v, v], dtype: 'complex128' }]),
  'infer: dtype': (v) => inferring({ shape: [1], dtype: v }),
  'defined: an argument': (v) => defined()(op.ones([1]), v),
  'defined: an option': (v) => defined()(op.ones([1]), { v }),
  'defined: out': (v) => defined()(op.ones([1]), { out: v }),
  workspace: (v) => op.workspace(v),
  'scope: fn': (v) => op.scope(v),
  'scope: result': (v) => op.scope(() => (op.ones([1]), v)),
  keep: (v) => op.keep(v),
  'arena.own': (v) => {
    const arena = op.arena();
    arena.own([op.ones([1])]);
    try {
      arena.own(v);
    } finally {
      arena.dispose();
    }
  },
  'compile: fn': (v) => compiled(v),
  'compile: options': (v) => compiled((x) => x.neg(), v),
  'compile: maxPlans': (v) => compiled((x) => x.neg(), { maxPlans: v }),
  'compiled: an argument': (v) => compiled((x) => x.neg(), {}, v),
  'compiled: result': (v) => compiled((x) => (x.neg(), v)),
  'profile: fn': (v) => op.profile(v),
  'profile: result': (v) => op.profile(() => v),
  'plan: fn': (v) => op.plan(v),
  'plan: inputs': (v) => op.plan(() => {}, v),
  'plan: an input': (v) => op.plan((x) => x, [v]),
  'plan: result': (v) => op.plan((x) => (x.neg(), v), [op.ones([1])]).run(),
  'plan: a result': (v) => op.plan((x) => [x.neg(), v], [op.ones([1])]).run(),
  'run: options': (v) => pair().run(v),
  'run: inputs': (v) => pair().run({ inputs: v }),
  'run: an input': (v) => pair().run({ inputs: [v] }),
  'run: out': (v) => pair().run({ out: v }),
  'run: an out': (v) => pair().run({ out: { sum: op.ones([3]), parts: [v] } }),
  'run: workspace': (v) => pair().run({ workspace: v }),
  'run: stream': (v) => pair().run({ stream: v }),
  'run: signal': (v) => pair().run({ signal: v }),
};

test.each(Object.keys(PLACES))('%s', (place) => {
  const judge = new Judge();
  judge.watch(() => {
    for (const value of wrongValues) {
      judge.call(op, values.show(value), () => op.scope(() => void PLACES[place](value)));
    }
  });
  expect(judge.faults).toEqual([]);
  expect(liveMemory(op)).toEqual({ tensors: 0, bytes: 0 });
  expect(op.scope(() => op.tensor([1, 2]).add(1).toArray())).toEqual([2, 3]);
});

test.each([
  'options',
  'platform',
  'threads',
  'maxMemory',
  'numbers',
  'defaultDtype',
  'wasm',
  'logger',
])('createRuntime: %s', async (name) => {
  // A string would be taken for the name of a file, and 9 for a number of threads.
  const isValid = (value) => (name === 'wasm' ? typeof value === 'string' : value === 9);
  for (const value of wrongValues.filter((value) => !isValid(value))) {
    const options = name === 'options' ? value : { maxMemory: 2 ** 20, [name]: value };
    await createRuntime(options).then(
      (runtime) => runtime.dispose(),
      (error) => error instanceof OwnError || expect(error).toBeInstanceOf(OplaneError),
    );
  }
});

describe('a getter', () => {
  const scoped = (name, body) => test(name, () => op.scope(body));
  /** An array whose last item is computed when it is read. */
  const lazily = (items, get) => withGetter([...items, undefined], items.length, get);

  scoped('that calls the runtime while arguments are being passed is refused', () => {
    const x = op.ones([3]);
    const plan = pair();
    const meddle = (value) => () => (op.scope(() => void op.cat([x, x, x])), value);
    for (const action of [
      () => op.clamp(x, withGetter({ min: 0 }, 'max', meddle(1))),
      () => op.neg(x, withGetter({}, 'out', meddle(x))),
      () => op.add(x, withGetter({ im: 0 }, 're', meddle(1))),
      () => op.cat(lazily([x], meddle(x))),
      () => op.zeros(lazily([2], meddle(2))),
      () => op.aminmax(x, { out: withGetter({ min: x }, 'max', meddle(x)) }),
      () => op.plan((a) => a, lazily([x], meddle(x))),
      () => plan.run({ inputs: lazily([], meddle(x)) }),
      () => plan.run({ out: { sum: x, parts: lazily([], meddle(x)) } }),
    ]) {
      expect(expectRefusal(op, 'INVALID_ARGUMENT', action).message).toContain('a getter');
    }
  });

  scoped('that disposes of an argument gives an error, not another tensor', () => {
    for (const [code, replace] of [
      ['DISPOSED', () => {}],
      ['INVALID_ARGUMENT', () => op.full([3], 7)],
    ]) {
      const x = op.ones([3]);
      const options = withGetter({}, 'min', () => (x.dispose(), replace(), 0));
      expect(() => x.clamp(options)).toThrow(expect.objectContaining({ code }));
    }
  });

  scoped('that disposes of the plan or the workspace gives an error', () => {
    const x = op.ones([3]);
    for (const victim of ['plan', 'workspace']) {
      const made = { plan: pair(), workspace: op.workspace(2 ** 16) };
      const inputs = lazily([], () => (made[victim].dispose(), op.workspace(2 ** 16), x));
      expect(() => made.plan.run({ inputs, workspace: made.workspace })).toThrow(`'${victim}' was`);
    }
  });

  scoped('cannot change a shape after it was checked', () => {
    const shape = [3];
    const data = lazily([1, 2], () => ((shape[0] = 1), 3));
    expect(op.tensor(data, { shape }).toArray()).toEqual([1, 2, 3]);
  });

  test('that disposes of the runtime gives an error', async () => {
    const doomed = await createRuntime();
    const options = withGetter({}, 'min', () => (doomed.dispose(), 0));
    expect(() => doomed.ones([3]).clamp(options)).toThrow('the runtime was disposed');
  });
});

describe('a logger', () => {
  test('that throws leaks nothing, whatever was called', async () => {
    let logger = () => {};
    const logged = await createRuntime({ logger: () => logger() });
    const x = logged.ones([3]);
    const plan = logged.plan((a) => [a.neg(), a.abs()], [x]);
    const before = liveMemory(logged);
    logger = throwOwn;
    for (const action of [
      () => x.neg(),
      () => x.aminmax(),
      () => x.equal(x),
      () => logged.tensor([1], { dtype: 'float16' }),
      () => logged.plan((a) => a.neg(), [x]),
      () => plan.run(),
    ]) {
      expect(action).toThrow(OwnError);
      expect(liveMemory(logged)).toEqual(before);
    }
  });

  test('may abort the run that it is being told about', async () => {
    const controller = new AbortController();
    const logger = (line) => line.startsWith('phase 2') && controller.abort();
    const logged = await createRuntime({ logger });
    const plan = logged.plan((x) => x.neg(), [logged.tensor([1, 2])]);
    const stream = logged.stream();
    const results = [plan.run({ stream, signal: controller.signal }), plan.run({ stream })];
    await stream.synchronize();
    expect(results.flatMap((result) => result.toArray())).toEqual([-1, -2, -1, -2]);
  });
});

test.each([
  ['rows', [2 ** 25, 2], 'float32'],
  ['complex numbers', [2 ** 26], 'complex64'],
])('toArray refuses more %s than the engine could hold', (_, shape, dtype) => {
  op.scope(() => {
    const view = op.ones([1], { dtype }).expand(shape);
    expectRefusal(op, 'OUT_OF_MEMORY', () => view.toArray());
  });
});

test('split refuses to make millions of views', () => {
  op.scope(() => {
    const vast = op.empty([2 ** 31, 0]);
    expectRefusal(op, 'INVALID_ARGUMENT', () => vast.split(1));
  });
});
