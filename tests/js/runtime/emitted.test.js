// Emitted loops against the interpreter, which is the definition.
const { execFileSync } = require('node:child_process');
const fc = require('fast-check');
const { createRuntime } = require('oplane');
const { mismatch } = require('../support/compare');
const { HostTensor } = require('../support/host');

const SETTINGS = { seed: 17, numRuns: Number(process.env.OPLANE_PROGRAMS ?? 100) };
const LARGE = 2 ** 16;

/** Runs `action` on a host that refuses to compile. A runtime that met the refusal never asks again. */
function refusing(action) {
  const compiler = jest.spyOn(WebAssembly, 'Module').mockImplementation(() => {
    throw new WebAssembly.CompileError('disallowed by embedder');
  });
  try {
    return action(compiler);
  } finally {
    compiler.mockRestore();
  }
}

/** How many modules are compiled during `action`. */
function compilationsIn(action) {
  const { Module } = WebAssembly;
  const compiler = jest.spyOn(WebAssembly, 'Module').mockImplementation((code) => new Module(code));
  try {
    action();
    return compiler.mock.calls.length;
  } finally {
    compiler.mockRestore();
  }
}

const affine = (x) => x.mul(3).add(1);
const isEmitted = (plan) => plan.steps.some(({ emitted }) => emitted);

let op, threaded, interpreter;
beforeAll(async () => {
  [op, threaded, interpreter] = await Promise.all(
    [1, 3, 1].map((threads) => createRuntime({ threads })),
  );
  refusing(() => interpreter.plan(affine, [interpreter.ones([LARGE])]));
});
afterAll(() => threaded.dispose());

const INTEGERS = ['int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'];
const DTYPES = ['bool', ...INTEGERS, 'float32', 'float64'];
const SPECIALS = [
  0,
  -0,
  NaN,
  Infinity,
  -Infinity,
  1,
  -1,
  0.5,
  -2.5,
  1e-42,
  127,
  128,
  256,
  7e4,
  3e9,
];

/** Awkward values, among which neighbouring seeds make every pair meet. Bools are any bytes. */
function valuesOf(runtime, dtype, length, seed) {
  const draw = (i) => Math.imul(i + 1, 0x9e3779b1 + 2 * seed * (i + 7)) >>> 8;
  if (dtype === 'float32' || dtype === 'float64') {
    const value = (_, i) => SPECIALS[draw(i) % 24] ?? draw(i) / 2 ** 15 - 200;
    return runtime.tensor(Float64Array.from({ length }, value), { dtype });
  }
  const byte = (_, i) => [0, 0, 255, 128, 1, 127, draw(i), draw(i)][draw(i >> (seed % 4)) % 8];
  return runtime
    .tensor(Uint8Array.from({ length: 8 * length }, byte))
    .view(dtype)
    .slice(0, 0, length);
}

const each = (names, make) => names.split(' ').map((name) => [name, make(name)]);
// A computed NaN has no defined sign.
const signed = (x) => x.maskedFill(x.isnan(), 1);
const CHEAP = Object.fromEntries([
  ...each(
    'neg abs sqrt square floor ceil trunc frac round sign relu isnan isinf isfinite nanToNum ' +
      'logicalNot bitwiseNot reciprocal',
    (name) => (a) => a[name](),
  ),
  ...each(
    'add sub mul div maximum minimum eq ne lt le gt ge logicalAnd logicalOr logicalXor ' +
      'bitwiseAnd bitwiseOr bitwiseXor',
    (name) => (a, b) => a[name](b),
  ),
  ...DTYPES.map((dtype) => [dtype, (a) => a.to(dtype)]),
  ['signbit', (a) => signed(a).signbit()],
  ['copysign', (a, b) => a.copysign(signed(b))],
  ['clamp', (a) => a.clamp({ min: 1, max: 100 })],
  ['clampBetween', (a, b) => a.clamp({ min: b, max: b.flip([-1]) })],
  ['where', (a, b) => a.where(b.to('bool'), b)],
  ['affine', affine],
]);
const OTHERS = Object.fromEntries([
  ...each('exp half', (name) => (a) => (name === 'half' ? a.to('float16') : a.exp())),
  ...each('add_ mul_ copy_', (name) => (a, b) => a[name](b)),
  ['sum', (a) => a.sum({ dim: -1, keepdim: true })],
  ['sort', (a) => a.sort().values],
]);

function outcomeOf(runtime, makeInputs, fn) {
  return runtime.scope(() => {
    const inputs = makeInputs(runtime);
    const plan = runtime.plan(fn, inputs);
    const tensors = [...plan.run(), ...inputs];
    return { emitted: isEmitted(plan), hosts: tensors.map((tensor) => HostTensor.read(tensor)) };
  });
}

/** Returns whether anything was emitted. */
function expectSameBits(runtime, makeInputs, fn) {
  const [actual, expected] = [runtime, interpreter].map((one) => outcomeOf(one, makeInputs, fn));
  expect(expected.emitted).toBe(false);
  expect(actual.hosts.map((host, i) => mismatch(host, expected.hosts[i])).filter(Boolean)).toEqual(
    [],
  );
  return actual.emitted;
}

/** What `call` gives, or else `fallback` if it is refused. */
function unlessRefused(call, fallback) {
  try {
    return call();
  } catch (error) {
    if (error.name !== 'OplaneError') throw error;
    return fallback;
  }
}

const tiled = (values, shape) => {
  const size = shape.reduce((product, extent) => product * extent);
  return values
    .tile([Math.ceil(size / values.size)])
    .slice(0, 0, size)
    .reshape(shape);
};

test.each(DTYPES)('every recipe gives the bits of its kernel on %s', (dtype) => {
  const makeInputs = (runtime) =>
    [1, 2].map((seed) => tiled(valuesOf(runtime, dtype, 2003, seed), [LARGE + 5]));
  const emitted = Object.values(CHEAP).filter((call) =>
    // The comparison after it makes a run of two, and a wider one narrows the other's lanes.
    [dtype, 'float64'].every((wide) =>
      expectSameBits(op, makeInputs, (a, b) => {
        const result = unlessRefused(() => call(a, b), a);
        return [result, result.to(wide).eq(b.to(wide)).logicalNot()];
      }),
    ),
  );
  expect(emitted.length).toBeGreaterThan(30);
});

const SHAPES = [[LARGE + 7], [257, 259], [22_001, 3], [3, 30_001], [256, 256]];
const LAYOUTS = {
  dense: (make, shape) => make(shape),
  transposed: (make, shape) => make(shape.toReversed()).T,
  flipped: (make, shape) => make(shape).flip([-1]),
  padded: (make, shape) =>
    make(shape.map((extent) => extent + 1)).index(shape.map(() => '1:').join()),
  row: (make, shape) => make(shape.slice(-1)),
  column: (make, shape) => make(shape.with(-1, 1)),
  scalar: (make) => make([1]),
};

const back = fc.oneof(fc.nat(1), fc.nat(9));
const programs = fc.record({
  shape: fc.constantFrom(...SHAPES),
  inputs: fc.array(
    fc.record({
      dtype: fc.constantFrom(...DTYPES, ...Array(8).fill('float32')),
      layout: fc.constantFrom('dense', 'dense', 'dense', ...Object.keys(LAYOUTS)),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  calls: fc.array(
    fc.tuple(fc.constantFrom(...Object.keys(CHEAP), ...Object.keys(OTHERS)), fc.nat(1), back),
    { minLength: 2, maxLength: 40, size: 'max' },
  ),
  results: fc.array(back, { minLength: 1, maxLength: 3 }),
});

test.each([
  ['one thread', () => op],
  ['three threads', () => threaded],
])("random programs give the interpreter's bits on %s", (_, runtimeOf) => {
  let emitted = 0;
  const property = fc.property(programs, ({ shape, inputs, calls, results }) => {
    const makeInputs = (runtime) =>
      inputs.map(({ dtype, layout }, seed) =>
        LAYOUTS[layout]((own) => tiled(valuesOf(runtime, dtype, 499, seed), own), shape),
      );
    const fn = (...tensors) => {
      const pick = (steps) => tensors.at(-1 - (steps % tensors.length));
      for (const [name, a, b] of calls) {
        tensors.push(unlessRefused(() => (CHEAP[name] ?? OTHERS[name])(pick(a), pick(b)), pick(a)));
      }
      return results.map(pick);
    };
    emitted += expectSameBits(runtimeOf(), makeInputs, fn) ? 1 : 0;
  });
  fc.assert(property, SETTINGS);
  expect(emitted).toBeGreaterThan(SETTINGS.numRuns / 2);
});

test('a chain too long and too wide for one loop is cut into several', () => {
  const makeInputs = (runtime) =>
    Array.from({ length: 30 }, (_, seed) => tiled(valuesOf(runtime, 'int32', 499, seed), [4099]));
  const fn = (...terms) => [
    Array.from({ length: 300 }).reduce((y, _, i) => y.mul(i).add(terms[i % 30]), terms[0]),
  ];
  expect(expectSameBits(op, makeInputs, fn)).toBe(true);
});

test('a queued run and a late size use them too', async () => {
  const x = threaded.arange(2 ** 21, { dtype: 'int32' });
  const plan = threaded.plan((a) => affine(a.index(a.bitwiseAnd(1).eq(0))).sum(), [x]);
  const stream = threaded.stream();
  const total = plan.run({ stream });
  await stream.synchronize();
  expect(plan.explain().match(/, emitted$/gm)).toHaveLength(2);
  expect(total.toNumber()).toBe(3 * 2 ** 20 * (2 ** 20 - 1) + 2 ** 20);
});

describe('compiling', () => {
  let fresh;
  beforeEach(async () => {
    fresh = await createRuntime();
  });

  test('waits until it pays, and a run then allocates nothing', () => {
    const [tiny, small] = [16, 1024].map((length) => fresh.ones([length]));
    const [tinyPlan, plan] = [tiny, small].map((x) => fresh.plan(affine, [x]));
    const large = fresh.ones([2 ** 20]);
    const oneOff = () => [tinyPlan.run(), plan.run(), large.rsqrt()];
    expect([compilationsIn(oneOff), isEmitted(plan)]).toEqual([0, false]);

    const options = { out: fresh.empty([1024]), workspace: fresh.workspace(plan.workspaceSize) };
    const before = fresh.memory();
    const often = () => Array.from({ length: 2000 }, () => plan.run(options));
    expect([compilationsIn(often), isEmitted(plan), fresh.memory()]).toEqual([1, true, before]);
    expect(options.out.index(-1).item()).toBe(4);
    expect(fresh.profile(() => large.rsqrt()).steps).toMatchObject([{ emitted: true }]);
  });

  test('is shared by equal steps, whatever their sizes and numbers', () => {
    const planned = (n) => fresh.plan((x) => x.mul(n).add(1), [fresh.ones([LARGE + n])]);
    expect(compilationsIn(() => [2, 3].forEach((n) => planned(n).dispose()))).toBe(1);
    expect(planned(4).run().index(-1).item()).toBe(5);
  });

  test('is asked of a host that refuses only once', () => {
    const x = fresh.ones([LARGE]);
    refusing((compiler) => {
      for (const fn of [affine, (a) => a.neg().add(5)]) {
        const plan = fresh.plan(fn, [x]);
        expect([plan.run().index(-1).item(), plan.explain()]).toEqual([
          4,
          expect.not.stringContaining('emitted'),
        ]);
      }
      expect(compiler).toHaveBeenCalledTimes(1);
    });
  });

  test('is tried again after the host had no memory', () => {
    const x = fresh.ones([LARGE]);
    refusing((compiler) => {
      compiler.mockImplementation(() => new ArrayBuffer(-1));
      expect(isEmitted(fresh.plan(affine, [x]))).toBe(false);
    });
    expect(isEmitted(fresh.plan(affine, [x]))).toBe(true);
  });

  /** A different chain for each `id`, which gives `id` for zeros. */
  const spelling = (id) => (x) =>
    [...id.toString(2)].reduce(
      (y, bit) => (bit === '1' ? y.add(y).add(1) : y.mul(2)),
      x.abs().neg(),
    );

  test('stops at a bound, and goes on when plans are released', () => {
    const x = fresh.zeros([LARGE]);
    const plans = Array.from({ length: 520 }, (_, id) => fresh.plan(spelling(id), [x]));
    expect(plans.filter(isEmitted)).toHaveLength(512);
    for (const plan of plans.splice(0, 10)) plan.dispose();
    plans.push(fresh.plan(spelling(520), [x]));
    expect(isEmitted(plans.at(-1))).toBe(true);
    const values = plans.map((plan) => fresh.scope(() => plan.run().index(-1).item()));
    expect(values).toEqual(plans.map((_, i) => i + 10));
  });

  test('leaves the collector the code of plans that are gone', () => {
    const program = `
      const { Instance } = WebAssembly;
      const functions = [];
      WebAssembly.Instance = function (...args) {
        const instance = new Instance(...args);
        functions.push(new WeakRef(instance.exports.loop));
        return instance;
      };
      require(${JSON.stringify(require.resolve('oplane'))}).createRuntime().then((op) => {
        const x = op.zeros([${LARGE}]);
        for (let id = 0; id < 1500; id++) op.plan((${spelling})(id), [x]).dispose();
        setTimeout(() => {
          gc();
          console.log(JSON.stringify([functions.length, functions.filter((f) => f.deref()).length, x.size]));
        });
      });`;
    const output = execFileSync(process.execPath, ['--expose-gc', '-e', program]);
    const [made, alive] = JSON.parse(output);
    expect([made, alive <= 512]).toEqual([1500, true]);
  });
});
