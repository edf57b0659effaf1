// Runs beside a sample, and compares a value with the one that the sample's comment shows.

function print(value) {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (value.toArray) return print(value.toArray());
  if (Symbol.iterator in value) return `[${Array.from(value, print).join(', ')}]`;
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${print(field)}`);
  return `{ ${fields.join(', ')} }`;
}

/** `text` may start with a tensor's dtype, and `…` in it stands for further digits. */
export function shown(value, text) {
  const actual = /^\w+ [[{]/.test(text) ? `${value.dtype} ${print(value)}` : print(value);
  const pattern = text.replace(/[^\w\s…]/g, '\\$&').replaceAll('…', '\\d*');
  if (!new RegExp(`^${pattern}$`).test(actual)) throw new Error(`${actual} is shown as ${text}`);
}
