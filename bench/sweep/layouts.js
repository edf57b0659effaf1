/**
 * @typedef {Record<string, (side: number) => Layout>} Layouts By name, for about side² elements.
 *
 * @typedef {object} Layout
 * @property {number[]} shape
 * @property {number[]} [lastShape] That of the last operand, if it is broadcast.
 * @property {number} [dim]
 * @property {boolean} [bare] A view is timed as it is, and not copied.
 */

const square = (side) => [side, side];
const triples = (side) => [Math.floor(side ** 2 / 3), 3];

export const VECTORS = { vector: (side) => ({ shape: [side ** 2] }) };

// Of an even number of values, oplane's median is the lower one and NumPy's is a mean.
export const ODD = { vector: (side) => ({ shape: [side ** 2 - 1] }) };

export const UNARY = { dense: (side) => ({ shape: square(side) }) };

// A product of 1024² matrices would take the slower peers seconds.
export const SQUARE = { square: (side) => ({ shape: square(Math.min(side, 256)) }) };

export const MATRIX = { ...UNARY, 'last of 3': (side) => ({ shape: triples(side) }) };

export const BINARY = {
  ...UNARY,
  row: (side) => ({ shape: square(side), lastShape: [side] }),
  column: (side) => ({ shape: square(side), lastShape: [side, 1] }),
  'row of 3': (side) => ({ shape: triples(side), lastShape: [3] }),
};

export const SCANNED = {
  first: (side) => ({ shape: square(side), dim: 0 }),
  last: (side) => ({ shape: square(side), dim: 1 }),
  'last of 3': (side) => ({ shape: triples(side), dim: 1 }),
};

export const REDUCED = { whole: VECTORS.vector, ...SCANNED };

export const VIEWED = {
  view: (side) => ({ shape: square(side), bare: true }),
  copied: UNARY.dense,
};
