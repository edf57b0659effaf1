const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

// For each dtype: its exponents of two, its largest exact power of ten, and its precision.
const FORMATS = [
  ['float32', range(-149, 127), 10, 24],
  ['float64', range(-1074, 1023), 22, 53],
];

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  describe.each(FORMATS)('a representable %s result is exact', (dtype, exponents, tens, bits) => {
    const tensor = (values) => op.tensor(values, { dtype });

    test('for powers of two', () => {
      const powers = [Number.MIN_VALUE * 2 ** (1074 + exponents[0])];
      while (powers.length < exponents.length) powers.push(powers.at(-1) * 2);
      expect(op.exp2(tensor(exponents)).toArray()).toEqual(powers);
      expect(op.pow(2, tensor(exponents)).toArray()).toEqual(powers);
      expect(op.log2(tensor(powers)).toArray()).toEqual(exponents);
    });

    test('for powers of ten', () => {
      const powers = range(0, tens).map((n) => Number(`1e${n}`));
      expect(op.log10(tensor(powers)).toArray()).toEqual(range(0, tens));
      expect(op.pow(10, tensor(range(0, tens))).toArray()).toEqual(powers);
    });

    test('for whole powers of whole numbers', () => {
      const cases = range(-300, 300)
        .flatMap((base) => range(0, 33).map((n) => [base, n, Number(BigInt(base) ** BigInt(n))]))
        .filter(([, , power]) => Math.abs(power) < 2 ** bits);
      const [bases, ns, powers] = [0, 1, 2].map((column) => cases.map((row) => row[column]));
      expect(op.pow(tensor(bases), tensor(ns)).toArray()).toEqual(powers);
    });
  });

  test('pow wraps integers as BigInt does', () => {
    const bases = range(-9, 9).map(BigInt);
    for (const bits of [8, 16, 32, 64]) {
      const dtype = `int${bits}`;
      for (const n of [0n, 1n, 5n, 31n, 64n, 127n]) {
        const powers = op.pow(op.tensor(bases, { dtype }), op.tensor([n], { dtype })).toArray();
        expect(powers.map(BigInt)).toEqual(bases.map((base) => BigInt.asIntN(bits, base ** n)));
      }
    }
  });
});
