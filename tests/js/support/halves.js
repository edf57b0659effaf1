const { ulpOf, valuesOf } = require('./dtypes');
const { HostTensor } = require('./host');

/**
 * The inputs, among all 65,536 of a half dtype, for which the unary operator `name` is more than
 * 1 ULP from `reference`, a function on doubles. NaN, infinities and zeros must match exactly.
 */
function wrongHalves(op, name, dtype, reference) {
  const input = new HostTensor(
    dtype,
    [2 ** 16],
    Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits),
  );
  const results = valuesOf(op.scope(() => HostTensor.read(op[name](input.upload(op)))));
  const values = valuesOf(input);
  const largest = values[values.indexOf(Infinity) - 1];
  const isRight = (got, wanted) => {
    if (wanted === 0 || !Number.isFinite(wanted)) return Object.is(got, wanted);
    if (!Number.isFinite(got)) return Math.sign(got) * wanted > largest;
    return Math.abs(got - wanted) <= ulpOf(wanted, dtype);
  };
  return [...values.filter((value, i) => !isRight(results[i], reference(value)))];
}

module.exports = { wrongHalves };
