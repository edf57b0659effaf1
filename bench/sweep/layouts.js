/**
 * @typedef {Record<string, (size: number[]) => Layout>} Layouts By name, for about rows × columns elements.
 *
 * @typedef {object} Layout
 * @property {number[]} shape
 * @property {number[]} [lastShape] That of the last operand, if it is broadcast.
 * @property {number} [dim]
 * @property {boolean} [bare] A view is timed as it is, and not copied.
 */

export const count = (shape) => shape.reduce((size, length) => size * length, 1);
const triples = (size) => [Math.floor(count(size) / 3), 3];

export const VECTORS = { vector: (size) => ({ shape: [count(size)] }) };

// Of an even number of values, oplane's median is the lower one and NumPy's is a mean.
export const ODD = { vector: (size) => ({ shape: [(count(size) - 1) | 1] }) };

export const UNARY = { dense: (size) => ({ shape: size }) };

export const SQUARE = {
  square: (size) => ({ shape: Array(2).fill(Math.round(Math.sqrt(count(size)))) }),
};

const product = (m, k, n) => ({ shape: [m, k], lastShape: [k, n] });
// A product of 1024² matrices would take the slower peers seconds.
const capped = (length) => Math.min(length, 256);
const fifth = (size) => Math.floor(count(size) / 5);

export const PRODUCTS = {
  square: ([rows, columns]) => product(capped(rows), capped(columns), capped(columns)),
  'points by 3×3': (size) => product(fifth(size), 3, 3),
  'points by 2×2': (size) => product(fifth(size), 2, 2),
  'points by 4×4': (size) => product(fifth(size), 4, 4),
  'points by a vector': (size) => product(fifth(size), 3, 1),
  '3×3 by points': (size) => product(3, 3, fifth(size)),
  covariance: (size) => product(3, fifth(size), 3),
  outer: ([rows, columns]) => product(rows, 1, columns),
  'two terms': ([rows, columns]) => product(rows, 2, columns),
  'few columns': ([rows, columns]) => product(rows, columns, 6),
  'few rows': ([rows, columns]) => product(5, rows, columns),
};

export const MATRIX = { ...UNARY, 'last of 3': (size) => ({ shape: triples(size) }) };

export const BINARY = {
  ...UNARY,
  row: (size) => ({ shape: size, lastShape: [size[1]] }),
  column: (size) => ({ shape: size, lastShape: [size[0], 1] }),
  'row of 3': (size) => ({ shape: triples(size), lastShape: [3] }),
};

export const SCANNED = {
  first: (size) => ({ shape: size, dim: 0 }),
  last: (size) => ({ shape: size, dim: 1 }),
  'last of 3': (size) => ({ shape: triples(size), dim: 1 }),
};

export const SORTED = {
  ...SCANNED,
  ...Object.fromEntries(
    [8, 16, 40].map((n) => [
      `last of ${n}`,
      (size) => ({ shape: [Math.floor(count(size) / n), n], dim: 1 }),
    ]),
  ),
};

export const REDUCED = { whole: VECTORS.vector, ...SCANNED };

export const VIEWED = {
  view: (size) => ({ ...SQUARE.square(size), bare: true }),
  copied: SQUARE.square,
};
