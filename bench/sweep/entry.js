// What the tables of spelled-out entries are written with. See operators.js for the form.

export const entry = (name, domains, layouts, calls, more) => ({
  name,
  operands: domains ? domains.split(',') : [],
  layouts,
  calls,
  ...more,
});

export const renamed = (layouts, word) =>
  Object.fromEntries(Object.entries(layouts).map(([name, at]) => [`${word} ${name}`, at]));

/** The first of several results, after releasing the others. One result is its own first. */
export function firstOf(results) {
  if (!Array.isArray(results) && results.constructor !== Object) return results;
  const [first, ...others] = Object.values(results).flat();
  for (const other of others) other.dispose?.();
  return first;
}

export const FLOAT = { dtypes: ['float32'] };
export const RANDOM = { dtypes: ['float32'], random: true };
