// Turns plain arrays and lists of subscripts into the tensors and text that operators take.
import type { Context } from './bridge/context.ts';
import { checkLength, refuse, refuseValue } from './checks.ts';
import { OplaneError } from './errors.ts';
import { Tensor } from './tensor.ts';
import { uploadDense } from './upload.ts';
import type { TypedArray } from './values/dtypes.ts';
import { outline, type Packed } from './values/nested.ts';
import { dtypeOfArray, pack } from './values/pack.ts';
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

const isArray = (value: unknown) => Array.isArray(value) || dtypeOfArray(value) !== undefined;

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

/** @internal Whether any of the arguments is written as a shorthand. */
export function usesShorthand(
  shorthands: readonly Shorthand[],
  args: unknown[],
  count: number,
  options: Options | undefined,
): boolean {
  for (const { name, kind, position, isLast } of shorthands) {
    const value = position < 0 ? options?.[name] : args[position];
    if (kind === 'Classes') {
      if ((value ?? -1) === -1) return true;
    } else if (kind === 'Total') {
      if ((value ?? null) === null && typeof args[count - 1] === 'object') return true;
    } else if (kind !== 'Subscripts') {
      if (isArray(value)) return true;
    } else if (typeof value !== 'string' || (isLast && count > position + 1)) {
      return isLast || position < count;
    }
  }
  return false;
}

/** @internal One call's arguments, as they are written out in full. */
export class Expansion {
  options: Options | undefined;
  private readonly context: Context;
  private readonly caller: string;
  private readonly input: unknown;
  private readonly args: unknown[];
  /** The last positional argument, as it was given. */
  private readonly last: unknown;
  private readonly made: Tensor[] = [];

  /** It changes `args`, but not `options`. */
  constructor(
    context: Context,
    caller: string,
    input: unknown,
    args: unknown[],
    options?: Options,
  ) {
    this.context = context;
    this.caller = caller;
    this.input = input;
    this.args = args;
    this.last = args.at(-1);
    this.options = options;
  }

  expand(shorthand: Shorthand): void {
    const { name, kind, position, isLast } = shorthand;
    const { args, options } = this;
    const value = position < 0 ? options?.[name] : args[position];
    if (kind === 'Subscripts' && isLast) {
      const text = this.spell(shorthand, args, position);
      while (args.length > position) args.pop();
      args[position] = text;
    } else if (kind === 'Subscripts') {
      args[position] = this.spell(shorthand, Array.isArray(value) ? value : [value], 0);
    } else if (kind === 'Classes') {
      if ((value ?? -1) === -1) this.options = { ...options, [name]: this.countClasses() };
    } else if (kind === 'Total') {
      if ((value ?? null) === null) this.countRepeats(name);
    } else if (kind === 'Pairs') {
      this.options = { ...options, [name]: this.joinPair(name, value as unknown[]) };
    } else if (kind === 'Nulls') {
      checkLength(this.caller, name, (value as unknown[]).length);
      args[position] = Array.from(value as unknown[], (size) => (size === null ? -1 : size));
    } else if (isArray(value)) {
      if (position < 0) this.options = { ...options, [name]: this.upload(shorthand, value) };
      else args[position] = this.upload(shorthand, value);
    }
  }

  /** Releases the tensors that it made. */
  dispose(): void {
    for (const tensor of this.made) tensor.dispose();
  }

  /** Two lists of one length, as one. */
  private joinPair(name: string, pair: unknown[]): unknown[] {
    const [first, second] = Array.from({ length: 2 }, (_, i) => [pair[i]].flat());
    if (pair.length === 2 && first.length === second.length) return [...first, ...second];
    refuseValue(this.caller, name, pair, 'a number, or two lists of one length');
  }

  /** Sets the option `name` to the sum of the last argument, if that can be known. */
  private countRepeats(name: string): void {
    const { last } = this;
    const isTensor = last instanceof Tensor;
    if (isTensor && (this.context.planning || !last.dtype.includes('int'))) return;
    if (!isTensor && !isArray(last)) return;
    const counts = isTensor ? last.toTypedArray() : (last as unknown[]);
    let total = 0;
    for (const count of counts) {
      if (Number(count) < 0) refuse(this.caller, `'repeats' holds ${count}; expected 0 or more`);
      total += Number(count);
    }
    // One count is for every slice.
    const isOne = counts.length === 1 && (isTensor ? last.ndim < 2 : !isArray(counts[0]));
    if (isOne) this.args[this.args.length - 1] = total;
    else this.options = { ...this.options, [name]: total || 0 };
  }

  /** One more than the greatest index, if that can be known. */
  private countClasses(): number {
    const indices = this.input instanceof Tensor ? this.input : this.args[0];
    if (this.context.planning || !(indices instanceof Tensor) || indices.size === 0) return -1;
    let greatest = 0;
    for (const index of indices.toTypedArray()) greatest = Math.max(greatest, Number(index));
    // A tensor of floats is then refused for its dtype.
    return Math.trunc(greatest) + 1;
  }

  /** The text of src/ops/index/subscripts.h, whose tensors go to the options. */
  private spell(shorthand: Shorthand, subscripts: unknown[], first: number): string {
    const { length } = subscripts;
    checkLength(this.caller, 'index', length);
    const tensors: Tensor[] = [];
    let text = '';
    for (let i = first; i < length; i++) {
      const item = subscripts[i];
      if (i > first) text += ',';
      if (item instanceof Tensor || isArray(item)) {
        tensors.push(item instanceof Tensor ? item : this.upload(shorthand, item));
        text += '@';
      } else if (
        typeof item === 'string' ||
        typeof item === 'bigint' ||
        Number.isSafeInteger(item)
      ) {
        text += item;
      } else if (item === null) {
        text += 'None';
      } else {
        const expected = 'a string, an integer, null, an array or a tensor';
        refuseValue(this.caller, `index[${i - first}]`, item, expected);
      }
    }
    if (tensors.length > 0) this.options = { tensors, ...this.options };
    return text;
  }

  private upload({ name, kind }: Shorthand, array: unknown): Tensor {
    const { input } = this;
    try {
      const dtype = kind === 'Values' && input instanceof Tensor ? input.dtype : undefined;
      let packed = pack(array, 'float64', dtype);
      const isIndex = kind === 'Ints' || kind === 'Subscripts';
      if (isIndex && packed.dtype === 'float64' && !dtypeOfArray(outline(array).first)) {
        packed = asIndices(packed);
      }
      return this.made[this.made.push(uploadDense(this.context, packed)) - 1];
    } catch (error) {
      if (!(error instanceof OplaneError)) throw error;
      const message = error.message.replace(/^\w+/, this.caller).replace("'data", `'${name}`);
      throw new OplaneError(error.code, message);
    }
  }
}
