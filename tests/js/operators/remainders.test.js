// Quotients of every size, against JavaScript's %, which is exact.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const COUNT = 20_000;
const FORMATS = [
  { dtype: 'float32', Storage: Float32Array, round: Math.fround, lowest: -150, highest: 128 },
  { dtype: 'float64', Storage: Float64Array, round: Number, lowest: -1075, highest: 1024 },
];

/** Runs of pairs whose quotients are alike, so that a vector's lanes are mixed or agree. */
function operands({ Storage, lowest, highest }) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const around = (exponent) =>
    (random() < 0.5 ? -1 : 1) * (1 + random()) * 2 ** Math.floor(exponent);
  const [a, b] = [new Storage(COUNT), new Storage(COUNT)];
  for (let i = 0, gap = 0; i < COUNT; i++) {
    if (i % 10 === 0) gap = random() < 0.8 ? 70 * random() - 4 : (highest - lowest) * random();
    const exponent = lowest + (highest - lowest + 2 - gap) * random();
    b[i] = around(exponent);
    // Near a multiple, the division rounds across a whole number.
    a[i] = i % 3 === 0 ? b[i] * Math.round(around(gap)) : around(exponent + gap);
  }
  return [a, b];
}

const roundsUp = (rest, divisor) => rest !== 0 && rest < 0 !== divisor < 0;

/** Python's definitions, with each step rounded to the dtype. */
const DEFINITIONS = {
  fmod: (a, b) => a % b,
  remainder: (a, b, round) => (roundsUp(a % b, b) ? round((a % b) + b) : a % b),
  floorDivide(a, b, round) {
    if (b === 0) return a / b;
    const nearlyWhole = round(round(round(a - (a % b)) / b) - (roundsUp(a % b, b) ? 1 : 0));
    const below = Math.floor(nearlyWhole);
    return nearlyWhole === 0 ? 0 * Math.sign(a / b) : below + (nearlyWhole - below > 0.5 ? 1 : 0);
  },
};

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  test.each(FORMATS)('whole division of $dtype is exact for any quotient', async (format) => {
    const op = await createRuntime({ platform });
    const [a, b] = operands(format);
    for (const [name, definition] of Object.entries(DEFINITIONS)) {
      const got = op[name](op.tensor(a), op.tensor(b)).toTypedArray();
      const wrong = Array.from(a.keys())
        .filter((i) => !Object.is(got[i], definition(a[i], b[i], format.round)))
        .map((i) => `${name}(${a[i]}, ${b[i]}) gave ${got[i]}`);
      expect(wrong.slice(0, 5)).toEqual([]);
    }
  });
});
