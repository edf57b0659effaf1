// Turns the text of an argument into an expression.
import type { ParameterInfo } from 'oplane';
import { type Expression, invoke, literal, record, variable } from './expression.ts';

export const OP = variable('op');

function numberOf(name: string, text: string): number {
  const value = Number(text);
  if (Number.isNaN(value) && text !== 'NaN') throw new Error(`${name}: "${text}" is not a number`);
  return value;
}

/** Takes '2, 3', '[2, 3]', '(2, 3)', '2 3' and '2x3' alike. */
const numbersOf = (name: string, text: string) =>
  text
    .split(/[\s,x×[\]()]+/)
    .filter(Boolean)
    .map((part) => numberOf(name, part));

export function valueOf({ name, type }: ParameterInfo, text: string): Expression {
  if (type === 'Bool') return literal(text === 'true');
  const isWord = type.includes("'") && Number.isNaN(Number(text));
  const isDType = type.endsWith('DType') && /^[a-z]/.test(text);
  if (isWord || isDType || type === 'String') return literal(text);
  if (!/^(Ints|Floats)/.test(type)) return literal(numberOf(name, text));
  // Some operators read one number differently from a list of one.
  const numbers = numbersOf(name, text);
  return literal(numbers.length === 1 && !/[[(,]/.test(text) ? numbers[0] : numbers);
}

function randomValues(dtype: string, shape: number[], seed: number): Expression {
  const seeded = (offset = 0) => record({ seed: literal(seed + offset) });
  const uniform = (offset = 0) => invoke(OP, 'rand', literal(shape), seeded(offset));
  if (dtype === 'float32') return uniform();
  if (dtype === 'bool') return invoke(uniform(), 'gt', literal(0.5));
  let values = uniform();
  if (dtype.includes('int')) values = invoke(OP, 'randint', literal(10), literal(shape), seeded());
  if (dtype.startsWith('complex')) values = invoke(OP, 'complex', uniform(), uniform(100));
  return invoke(values, 'to', literal(dtype));
}

/** Seeded random values, from 'dtype:shape:layout'. */
export function tensorOf(name: string, text: string, seed: number): Expression {
  const [dtype, sizes, layout] = text.split(':');
  const shape = numbersOf(`the shape of ${name}`, sizes);
  const stored = (storedShape: number[]) => randomValues(dtype, storedShape, seed);
  switch (shape.length > 0 && layout) {
    case 'transposed':
      return invoke(stored(shape.toReversed()), 'permute', literal([...shape.keys()].reverse()));
    case 'strided':
      return invoke(stored(shape.with(-1, 2 * shape.at(-1)!)), 'index', literal('..., ::2'));
    case 'reversed':
      return invoke(stored(shape), 'flip', literal([-1]));
    case 'broadcast':
      return invoke(stored(shape.with(0, 1)), 'expand', literal(shape));
    case 'definite': {
      const diagonal = invoke(OP, 'eye', literal(shape.at(-1)!), record({ dtype: literal(dtype) }));
      return invoke(stored(shape), 'add', invoke(diagonal, 'mul', literal(shape.at(-1)!)));
    }
    case 'positions':
      return invoke(
        invoke(invoke(OP, 'ones', literal(shape)), 'cumsum', literal(-1)),
        'to',
        literal(dtype),
      );
    default:
      return stored(shape);
  }
}
