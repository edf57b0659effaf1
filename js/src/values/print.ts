// A tensor as text.
import { type Layout, sizeOf } from '../bridge/layout.ts';
import type { DType } from './dtypes.ts';
import { readerOf } from './elements.ts';
import type { Value } from './scalars.ts';

const OPENING = 'tensor(';
// A tensor with more elements than this shows only the ends of its dimensions.
const MOST_SHOWN = 256;
const EDGES = [3, 2, 1];

const DIGITS: Partial<Record<DType, number>> = {
  float16: 4,
  bfloat16: 3,
  float32: 6,
  float64: 15,
  complex32: 4,
  complex64: 6,
  complex128: 15,
};

function printValue(value: Value, digits?: number): string {
  if (typeof value === 'object') {
    const im = printValue(value.im, digits);
    return `${printValue(value.re, digits)}${im.startsWith('-') ? '' : '+'}${im}i`;
  }
  if (Object.is(value, -0)) return '-0';
  const exact = typeof value !== 'number' || Number.isSafeInteger(value);
  return String(exact ? value : Number(value.toPrecision(digits)));
}

/** How many indices to show at each end of a dimension. */
function edgeFor(shape: readonly number[]): number {
  const fits = (edge: number) =>
    sizeOf(shape.map((extent) => Math.min(extent, 2 * edge))) <= MOST_SHOWN;
  return [Infinity, ...EDGES].find(fits) ?? 1;
}

function printValues(heap: ArrayBuffer, layout: Layout): string {
  const { shape, strides, dtype } = layout;
  const read = readerOf(heap, layout);
  const edge = edgeFor(shape);
  const print = (dim: number, position: number): string => {
    if (dim === shape.length) return printValue(read(position), DIGITS[dtype]);
    const items: string[] = [];
    for (let i = 0; i < shape[dim]; i++) {
      if (i === edge && shape[dim] > 2 * edge) {
        items.push('...');
        i = shape[dim] - edge;
      }
      items.push(print(dim + 1, position + i * strides[dim]));
    }
    const innermost = dim === shape.length - 1;
    return `[${items.join(innermost ? ', ' : `,\n${' '.repeat(OPENING.length + dim + 1)}`)}]`;
  };
  return layout.size === 0 ? '[]' : print(0, 0);
}

export function printTensor(heap: ArrayBuffer, layout: Layout): string {
  const values = layout.address === 0 ? '<placeholder>' : printValues(heap, layout);
  const shape = layout.shape.map((extent, dim) => (dim === layout.lateDim ? '?' : extent));
  return `${OPENING}${values}, shape=[${shape.join(', ')}], dtype=${layout.dtype})`;
}
