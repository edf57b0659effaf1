/** How `actual` differs from `expected` by more than the two tolerances together, if it does. */
export function disagreement(actual, expected, { tolerance = 0, absoluteTolerance = 0 }) {
  if (actual.length !== expected.length) return `${actual.length} values, not ${expected.length}`;

  const agrees = (value, i) =>
    Object.is(value, expected[i]) ||
    Math.abs(value - expected[i]) <= absoluteTolerance + tolerance * Math.abs(expected[i]);
  const at = actual.findIndex((value, i) => !agrees(Number(value), i));
  return at < 0 ? undefined : `element ${at} is ${actual[at]}, not ${expected[at]}`;
}
