// Puts what a call gave into words.
import { Tensor } from 'oplane';
import { formatCount, formatShape } from '../shared/format.ts';

const MOST_TENSORS = 4;

/** A line for each of the first few tensors in `result`, and one for the rest. */
function linesOf(result: unknown, print: (tensor: Tensor) => string): string[] {
  if (result instanceof Tensor) return [print(result)];
  if (typeof result !== 'object') return [String(result)];
  const fields = Object.entries(result!);
  const lines = fields
    .slice(0, MOST_TENSORS)
    .flatMap(([name, value]) => linesOf(value, print).map((line) => `${name}: ${line}`));
  const more = fields.length - MOST_TENSORS;
  return more > 0 ? [...lines, `and ${formatCount(more)} more`] : lines;
}

function typeOf(tensor: Tensor): string {
  try {
    return `${tensor.dtype} ${formatShape(tensor.shape)}`;
  } catch {
    // In phase 1, a tensor such as maskedSelect's has no shape yet.
    return `${tensor.dtype}, as many as the data decides`;
  }
}

export const printTypes = (result: unknown) => linesOf(result, typeOf);
export const printValues = (result: unknown) => linesOf(result, String).join('\n');
