import { uniform } from '../harness/inputs.js';
import { entriesFor } from './coverage.js';
import { count } from './layouts.js';

/**
 * @typedef {import('./layouts.js').Layout & typeof DTYPES.int32} Context
 *
 * @typedef {object} Case An entry in one dtype and one layout.
 * @property {string} name
 * @property {import('./operators.js').Entry} entry
 * @property {(size: number[]) => Context} context
 */

export const [SMALL, LARGE] = [
  [64, 64],
  [1024, 1024],
];

// Tables of few columns, a few long channels, pictures, and sizes that no vector divides.
// prettier-ignore
const AWKWARD = [
  [1000, 7], [20_011, 5], [30_000, 10], [5003, 17], [3001, 33], [777, 129], [481, 641], [100, 100],
  [33, 1001], [6, 44_101], [13, 4099], [1500, 384],
];

/** One of the awkward sizes for each call, in an order that `seed` decides. */
export function awkwardSizes(seed) {
  let state = seed;
  return () => AWKWARD[(state = (state * 48271) % 2147483647) % AWKWARD.length];
}

const DTYPES = {
  float32: { dtype: 'float32', other: 'int32', step: 0.25 },
  int32: { dtype: 'int32', other: 'float32', step: 1 },
};

/** Ranges of values, where they differ as [float32, int32]. */
// prettier-ignore
const DOMAINS = {
  any: [[-8, 8]],
  positive: [[1, 10]],
  small: [[0, 4]],
  unit: [[-0.99, 0.99], [-1.99, 1.99]],
  fraction: [[0.01, 0.99], [1, 10]],
  nearOne: [[0.999, 1.001], [1, 1]],
  zero: [[0, 0]],
};

const generated = new Map();

/** Making 2^20 random values takes longer than timing most operators, so cases share them. */
function values(position, dtype, low, high, shape) {
  const key = [position, dtype, low, high].join();
  if (!generated.has(key)) generated.set(key, uniform(dtype, low, high).data);
  return { data: generated.get(key).subarray(0, count(shape)), dtype, shape };
}

function input(domain, position, shape, { dtype, dim }) {
  if (domain === 'mask') return values(position, 'bool', 0, 2, shape);
  if (domain === 'index') return values(position, 'int32', 0, shape[dim], shape);
  if (domain === 'indexList') return values(position, 'int32', 0, shape[dim], [shape[dim]]);
  if (domain === 'sorted') {
    const { data } = values(position, dtype, -8, 8, shape);
    return { data: data.toSorted(), dtype, shape };
  }
  if (domain === 'binary') {
    const { data } = values(position, 'int32', 0, 2, shape);
    return { data: dtype === 'int32' ? data : new Float32Array(data), dtype, shape };
  }
  return values(position, dtype, ...DOMAINS[domain].at(dtype === 'int32' ? -1 : 0), shape);
}

export function inputsOf({ operands }, context) {
  const { shape, lastShape = shape } = context;
  const last = operands.length - 1;
  return operands.map((domain, i) => input(domain, i, i === last ? lastShape : shape, context));
}

/** @returns {Case[]} Those that `operators` accept and whose names match one of the patterns. */
export function listCases(operators, peers, patterns) {
  const cases = entriesFor(operators, peers).flatMap((entry) => {
    const operator = operators.find(({ name }) => name === entry.name);
    if (!operator) return [];
    const accepted = entry.dtypes ?? operator.dtypes;
    const dtypes = Object.values(DTYPES).filter(({ dtype }) => accepted.includes(dtype));
    return dtypes.flatMap((typed) =>
      Object.entries(entry.layouts).map(([layout, at]) => ({
        name: `${entry.name} ${typed.dtype} ${layout}`,
        entry,
        context: (size) => ({ ...at(size), ...typed, size: count(at(size).shape) }),
      })),
    );
  });
  return cases.filter(({ name }) => !patterns.length || patterns.some((text) => name.match(text)));
}
