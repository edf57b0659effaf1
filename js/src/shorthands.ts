// Turns plain arrays and lists of subscripts into the tensors and text that operators take.
import type { Context } from './bridge/context.ts';
import { checkLength, refuse, refuseValue } from './checks.ts';
import { OplaneError } from './errors.ts';
import { Tensor } from './tensor.ts';
import { uploadDense } from './upload.ts';
import type { TypedArray } from './values/dtypes.ts';
import type { Packed } from './values/nested.ts';
import { pack } from './values/pack.ts';
import type { Scalar } from './values/scalars.ts';

/** A typed array, or arrays of `Item` at any depth. */
export type ArrayOf<Item> = TypedArray | readonly (Item | ArrayOf<Item>)[];
/** What may stand for a tensor of indices. */
export type IndexArray = ArrayOf<number | bigint>;
/** What may stand for a tensor of values. */
export type ValueArray = ArrayOf<Scalar>;

/** Basic subscripts as text, an integer, a new axis, or integers or a mask to pick by. */
export type Subscript = string | number | bigint | null | Tensor | IndexArray | ArrayOf<boolean>;

/** @internal A parameter that has a shorthand. */
export interface Shorthand {
  name: string;
  kind: string;
  /** Among the positional arguments, or -1 for an option. */
  position: number;
  /** Whether it takes all the positional arguments from there on. */
  isLast: boolean;
}

type Options = Record<string, unknown>;

const isArray = (value: unknown) => Array.isArray(value) || ArrayBuffer.isView(value);

/** Numbers that were packed as float64, as integers. */
function asIndices(packed: Packed): Packed {
  const numbers = packed.chunks[0] as Float64Array;
  const narrow = new Int32Array(numbers);
  let fits = true;
  for (let i = 0; i < numbers.length; i++) {
    if (numbers[i] === narrow[i]) continue;
    if (!Number.isSafeInteger(numbers[i]))
      refuse('tensor', `'data' holds ${numbers[i]}; expected integers`);
    fits = false;
  }
  const dtype = fits ? 'int32' : 'int64';
  const chunks = [fits ? narrow : BigInt64Array.from(numbers, BigInt)];
  return { chunks, held: dtype, dtype, shape: packed.shape };
}

function tensorFor(
  context: Context,
  caller: string,
  { name, kind }: Shorthand,
  array: unknown,
): Tensor {
  try {
    const packed = pack(array, 'float64');
    const isPlainIndex =
      kind !== 'Floats' && packed.dtype === 'float64' && packed.chunks.length === 1;
    return uploadDense(context, isPlainIndex ? asIndices(packed) : packed);
  } catch (error) {
    if (!(error instanceof OplaneError)) throw error;
    const message = error.message.replace(/^\w+/, caller).replace("'data", `'${name}`);
    throw new OplaneError(error.code, message);
  }
}

/** The text of src/ops/index/subscripts.h, whose tensors are appended to `tensors`. */
function spell(
  caller: string,
  subscripts: unknown[],
  tensors: Tensor[],
  upload: (array: unknown) => Tensor,
): string {
  checkLength(caller, 'index', subscripts.length);
  const items = Array.from(subscripts, (subscript, i) => {
    if (typeof subscript === 'string') return subscript;
    if (subscript === null) return 'None';
    if (typeof subscript === 'bigint' || Number.isSafeInteger(subscript)) return `${subscript}`;
    if (subscript instanceof Tensor) tensors.push(subscript);
    else if (isArray(subscript)) tensors.push(upload(subscript));
    else
      refuseValue(
        caller,
        `index[${i}]`,
        subscript,
        'a string, an integer, null, an array or a tensor',
      );
    return '@';
  });
  return items.join();
}

/** @internal Whether any of the arguments is written as a shorthand. */
export function usesShorthand(
  shorthands: readonly Shorthand[],
  args: unknown[],
  count: number,
  options: Options | undefined,
): boolean {
  for (const { name, kind, position, isLast } of shorthands) {
    const value = position < 0 ? options?.[name] : args[position];
    if (kind !== 'Subscripts') {
      if (isArray(value)) return true;
    } else if (typeof value !== 'string' || (isLast && count > position + 1)) {
      return position < count;
    }
  }
  return false;
}

/** @internal Gives `call` the arguments in full. The tensors made for that last until it returns. */
export function expand<Result>(
  context: Context,
  caller: string,
  shorthands: readonly Shorthand[],
  args: unknown[],
  options: Options,
  call: (args: unknown[]) => Result,
): Result {
  const made: Tensor[] = [];
  try {
    for (const shorthand of shorthands) {
      const { name, kind, position, isLast } = shorthand;
      const upload = (array: unknown) =>
        made[made.push(tensorFor(context, caller, shorthand, array)) - 1];
      const value = position < 0 ? options[name] : args[position];
      if (kind === 'Subscripts') {
        const list = isLast ? args.splice(position) : Array.isArray(value) ? value : [value];
        const tensors: Tensor[] = [];
        args[position] = spell(caller, list, tensors, upload);
        if (tensors.length > 0) options.tensors = tensors;
      } else if (isArray(value)) {
        if (position < 0) options[name] = upload(value);
        else args[position] = upload(value);
      }
    }
    return call([...args, options]);
  } finally {
    for (const tensor of made) tensor.dispose();
  }
}
