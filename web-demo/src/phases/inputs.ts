// Makes a tensor from its text.
import { type Expression, invoke, literal, member, OP, record } from './expression.ts';
import { type Field, refuse } from './problem.ts';
import { LAYOUTS, splitTensor } from './setup.ts';
import { readIntegers } from './values.ts';

const MOST_DIMENSIONS = 8;

export interface Input {
  expression: Expression;
  /** Where its shape was typed. */
  shapeField: Field;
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

function laidOut(dtype: string, shape: number[], layout: string, seed: number): Expression {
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
    case 'sorted':
      return member(invoke(stored(shape), 'sort'), 'values');
    default:
      return stored(shape);
  }
}

function shapeOf(field: Field): number[] {
  const shape = readIntegers(field.text);
  if (!shape || shape.some((size) => size < 0)) {
    refuse(field, 'is not a shape. Give whole numbers from 0 up, such as 64, 256.', 'shape');
  }
  if (shape.length > MOST_DIMENSIONS) {
    refuse(field, `has ${shape.length} sizes. Give at most ${MOST_DIMENSIONS}.`, 'shape');
  }
  return shape;
}

/** Seeded random values, from 'dtype:shape:layout'. */
export function inputOf(field: Field, seed: number, dtypes: string[]): Input {
  const { dtype, sizes, layout } = splitTensor(field.text)!;
  const check = (part: string, text: string, known: readonly string[]) => {
    if (known.includes(text)) return;
    refuse({ ...field, text }, `is not a ${part}. Choose one from the list.`, part);
  };
  check('dtype', dtype, dtypes);
  check('layout', layout, LAYOUTS);
  const shapeField = { ...field, text: sizes };
  const shape = shapeOf(shapeField);
  if (layout === 'definite' && (shape.length < 2 || shape.at(-1) !== shape.at(-2))) {
    refuse(shapeField, 'is not square, as the layout “definite” needs. Change either.', 'shape');
  }
  return { expression: laidOut(dtype, shape, layout, seed), shapeField };
}
