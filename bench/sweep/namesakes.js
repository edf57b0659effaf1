// The entry of an elementwise operator that no table lists, made from its description.
import { BINARY, UNARY } from './layouts.js';

/** Per library, where it keeps its functions. ONNX has names of its own, so it needs a row. */
const NAMESPACES = {
  numpy: (np) => [np],
  tfjs: (tf) => [tf],
  jax: ({ np, nn, lax }) => [np, nn, lax],
};

const snakeCase = (name) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function namesakeIn({ key, api }, name) {
  return (NAMESPACES[key]?.(api) ?? [])
    .flatMap((namespace) => [namespace[name], namespace[snakeCase(name)]])
    .find((member) => typeof member === 'function');
}

/** @returns {import('./operators.js').Entry} */
export function namesakeEntry({ name, parameters }, peers) {
  const required = parameters.filter(({ positional, optional }) => positional && !optional);
  const operands = required.filter(({ type }) => type === 'Tensor').map(() => 'fraction');
  const argumentsFor = ([...tensors]) =>
    required.map(({ type }) => (type === 'Tensor' ? tensors.shift() : 1));

  const calls = { oplane: (op, tensors) => op[name](...argumentsFor(tensors)) };
  for (const peer of peers) {
    const namesake = namesakeIn(peer, name);
    if (namesake) calls[peer.key] = (_, tensors) => namesake(...argumentsFor(tensors));
  }
  const layouts = operands.length === 1 ? UNARY : BINARY;
  return { name, operands, layouts, calls, mayLackPeers: true };
}
