// Properties of arithmetic on many more values than the fixtures hold.
const { createRuntime } = require('oplane');

const COUNT = 20_000;

/** `COUNT` results of `make(random)`, where `random()` gives 32 bits of a fixed sequence. */
function values(Type, seed, make) {
  let state = seed;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  };
  return Type.from({ length: COUNT }, () => make(random));
}

describe.each(['simd128', 'scalar'])('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  /** The first few operands at which the operator and `expected` disagree. */
  function disagreements(name, a, b, expected) {
    const actual = op.scope(() => op[name](op.tensor(a), op.tensor(b)).toTypedArray());
    const wanted = a.map((x, i) => expected(x, b[i]));
    const wrong = [...a.keys()].filter((i) => !Object.is(actual[i], wanted[i]));
    return wrong.slice(0, 3).map((i) => `${name}(${a[i]}, ${b[i]}) is ${actual[i]}`);
  }

  test.each([Int32Array, Uint32Array, Int16Array, Uint8Array])('%p divides exactly', (Type) => {
    const [a, b] = [1, 2].map((seed) => values(Type, seed, (random) => random() >> random()));
    expect([
      ...disagreements('floorDivide', a, b, (x, y) => y && Math.floor(x / y)),
      ...disagreements('fmod', a, b, (x, y) => y && x % y),
      ...disagreements('remainder', a, b, (x, y) => y && ((x % y) + y) % y),
    ]).toEqual([]);
  });

  test('fmod is % on any two float32 values', () => {
    const [a, b] = [3, 4].map(
      (seed) => new Float32Array(values(Int32Array, seed, (random) => random()).buffer),
    );
    expect(disagreements('fmod', a, b, (x, y) => x % y)).toEqual([]);
  });

  test('float32 quotients next to a whole number are floored exactly', () => {
    const b = values(Float32Array, 5, (random) => random() / 2 ** 28);
    const wholes = values(Int32Array, 6, (random) => (random() >> 11) >> (random() & 15));
    const a = b.map((y, i) => y * wholes[i]);
    expect([
      ...disagreements('floorDivide', a, b, (x, y) => Math.floor(x / y)),
      ...disagreements('fmod', a, b, (x, y) => x % y),
    ]).toEqual([]);
  });

  // Every lane of a vector has a small quotient here, as the quick paths need.
  test.each([-149, -135, -20, 0, 90, 95])('small float32 quotients are exact at 2^%i', (power) => {
    const b = values(Float32Array, 7, (random) => ((random() >> 7) | 1) * 2 ** power);
    const near = values(Float64Array, 8, (random) => (random() >> 19) + (random() % 2) * 0.37);
    const a = b.map((y, i) => y * near[i]);
    expect([
      ...disagreements('fmod', a, b, (x, y) => x % y),
      ...disagreements('floorDivide', a, b, (x, y) => (isFinite(x) ? Math.floor(x / y) : NaN)),
    ]).toEqual([]);
  });

  test('the parts of a complex tensor are views', () => {
    const z = op.complex(op.tensor([1, 2]), op.tensor([3, 4]));
    z.real().mul_(10);
    z.imag().neg_();
    z.viewAsReal().viewAsComplex().add_(1);
    expect(z.viewAsReal().toArray()).toEqual([
      [11, -3],
      [21, -4],
    ]);
  });

  test('a plan reads and writes the parts of an intermediate', () => {
    const z = op.complex(op.tensor([1, 2]), op.tensor([3, 4]));
    const plan = op.plan(
      (z) => {
        const square = z.mul(z);
        square.imag().add_(square.real());
        return [square.conj().viewAsReal().add(1).viewAsComplex(), square.div(0).isinf()];
      },
      [z],
    );
    expect(plan.run().map((t) => t.toArray())).toEqual([
      [
        { re: -7, im: 3 },
        { re: -11, im: -3 },
      ],
      [true, true],
    ]);
  });

  test.each(['add', 'sub', 'mul', 'div'])('a plain %s is one kernel', (name) => {
    const plan = op.plan((x, y) => op[name](x, y), [op.ones([64]), op.ones([64])]);
    expect(plan.steps.map(({ ops }) => ops)).toEqual([[name]]);
  });
});
