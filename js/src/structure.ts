// The arrays and objects in which a plan's function returns its tensors.
import { disposable } from './bridge/handle.ts';
import { checkLength, isRecord, refuse, refuseValue } from './checks.ts';
import { Tensor } from './tensor.ts';

/** A number stands for the tensor at that position. */
export type Structure = number | Structure[] | { [field: string]: Structure };

const DEEPEST = 32;

function mapFields<From, To>(
  fields: Record<string, From>,
  map: (field: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(fields).map(([name, v]) => [name, map(v, name)]));
}

/** The structure of `result`, whose tensors are appended to `tensors`. */
export function takeApart(result: unknown, tensors: Tensor[]): Structure {
  let parts = 0;
  const visit = (value: unknown, path: string, depth: number): Structure => {
    checkLength('plan', 'result', ++parts);
    if (value instanceof Tensor) return tensors.push(value) - 1;
    if (depth === DEEPEST) refuse('plan', "the result of 'fn' is cyclic or too deep");
    const inner = (item: unknown, key: string) => visit(item, path + key, depth + 1);
    if (Array.isArray(value)) return Array.from(value, (item, i) => inner(item, `[${i}]`));
    if (isRecord(value)) return mapFields(value, (field, name) => inner(field, `.${name}`));
    refuseValue('plan', path, value, 'a tensor, or an array or object of tensors');
  };
  return visit(result, 'result', 0);
}

export function putTogether(structure: Structure, tensors: Tensor[]): unknown {
  if (typeof structure === 'number') return tensors[structure];
  const inner = (part: Structure) => putTogether(part, tensors);
  return disposable(Array.isArray(structure) ? structure.map(inner) : mapFields(structure, inner));
}

/** Puts the tensors of `out`, which must mirror `structure`, at their positions in `tensors`. */
export function matchOut(
  structure: Structure,
  out: unknown,
  tensors: Tensor[],
  path = 'out',
): void {
  if (typeof structure === 'number') {
    if (!(out instanceof Tensor)) refuseValue('plan.run', path, out, 'a tensor');
    tensors[structure] = out;
  } else if (Array.isArray(structure)) {
    if (!Array.isArray(out) || out.length !== structure.length) {
      refuseValue('plan.run', path, out, `an array of length ${structure.length}`);
    }
    structure.forEach((part, i) => matchOut(part, out[i], tensors, `${path}[${i}]`));
  } else {
    const names = Object.keys(structure);
    if (!isRecord(out) || Object.keys(out).length > names.length) {
      refuseValue('plan.run', path, out, `{${names.join(', ')}}`);
    }
    for (const name of names) matchOut(structure[name], out[name], tensors, `${path}.${name}`);
  }
}
