import type { Context } from './bridge/context.ts';
import { Handle, HandleKind } from './bridge/handle.ts';
import { type Layout, readLayout } from './bridge/layout.ts';
import { owners } from './bridge/lifetimes.ts';
import { checkInteger, refuse } from './checks.ts';
import { OplaneError } from './errors.ts';
import { checkedDType } from './values/descriptions.ts';
import {
  type DType,
  type StorageArray,
  type StorageOf,
  storageOf,
  type TypedArray,
} from './values/dtypes.ts';
import {
  checkNestedSize,
  jsonOf,
  numberReader,
  readerOf,
  readNested,
  storageView,
} from './values/elements.ts';
import { printTensor } from './values/print.ts';
import type { JsonValue, Nested, NestedAt, Scalar, Value } from './values/scalars.ts';
import { asStorage } from './values/storage.ts';

/** A tensor, or a scalar that stands for one. */
export type Operand = Tensor | Scalar;

/** `Disposable`, as several results are. An interface would keep them from counting as a record. */
export type Releasable = { [Symbol.dispose](): void };

function refuseShape(caller: string, { shape }: Layout, expected: string): never {
  const problem = `the tensor has shape [${shape.join(', ')}]; expected ${expected}`;
  throw new OplaneError('SHAPE_MISMATCH', `${caller}: ${problem}`);
}

/** A handle on a strided view of a storage in the runtime's heap. */
export class Tensor extends Handle {
  /** @internal It survives minifying. A field in place of this getter would slow `instanceof`. */
  static override get name(): string {
    return 'Tensor';
  }

  /** @internal */
  declare readonly context: Context;

  /** @internal */
  constructor(context: Context, id: number) {
    super(context, HandleKind.Tensor, id);
  }

  get dtype(): DType {
    return this.layout('dtype').dtype;
  }

  /** The size of each dimension. */
  get shape(): readonly number[] {
    return this.sizedLayout('shape').shape;
  }

  /** The step along each dimension, in elements. It may be negative or zero. */
  get strides(): readonly number[] {
    return this.sizedLayout('strides').strides;
  }

  /** The number of dimensions. */
  get ndim(): number {
    return this.layout('ndim').shape.length;
  }

  /** The number of elements. */
  get size(): number {
    return this.sizedLayout('size').size;
  }

  /** A view with the dimensions in reverse order. */
  get T(): Tensor {
    return this.permute(this.layout('T').shape.map((_, dim) => -1 - dim));
  }

  /** A view with the last two dimensions swapped. */
  get mT(): Tensor {
    const layout = this.layout('mT');
    if (layout.shape.length < 2) refuseShape('mT', layout, 'at least two dimensions');
    return this.transpose(-2, -1);
  }

  /**
   * The elements of a contiguous tensor in place, for reading and writing. The array is valid until
   * `dispose` or the next allocation, whose input it may be; read the property again afterwards.
   */
  get data(): StorageArray {
    return this.lend('data');
  }

  /** `data`, with the type that stores `dtype`. It refuses a tensor of any other dtype. */
  dataAs<D extends DType>(dtype: D): StorageOf<D> {
    const own = this.layout('dataAs').dtype;
    if (own === checkedDType('dataAs', 'dtype', dtype)) return this.lend('dataAs');
    const problem = `the tensor is ${own}; expected ${dtype}. Use toTypedArray('${dtype}') to convert`;
    throw new OplaneError('UNSUPPORTED_DTYPE', `dataAs: ${problem}`);
  }

  /** A row-major copy, converted to `dtype` and in its storage type. */
  toTypedArray<D extends DType>(dtype: D): ReturnType<StorageOf<D>['slice']>;
  /** A row-major copy in the dtype's storage type. */
  toTypedArray(dtype?: DType): StorageArray;
  toTypedArray(dtype?: DType): StorageArray {
    const layout = this.readableLayout('toTypedArray');
    const converts = dtype !== undefined && dtype !== layout.dtype;
    if (layout.contiguous && !converts)
      return storageView(this.context.memory.buffer, layout).slice();
    const dense = converts ? this.to(checkedDType('toTypedArray', 'dtype', dtype)) : this.clone();
    try {
      return dense.toTypedArray();
    } finally {
      dense.dispose();
    }
  }

  /** Overwrites the elements, in row-major order, from an array of the storage type. */
  write(array: TypedArray): this {
    this.exchange('write', array, true);
    return this;
  }

  /** Copies the elements, in row-major order, to an array of the storage type, and returns it. */
  readInto<Target extends TypedArray>(array: Target): Target {
    this.exchange('readInto', array, false);
    return array;
  }

  /** The elements in nested arrays; for rank 0, the one element. */
  toArray(): Nested {
    return this.nested('toArray', (value) => value);
  }

  /** The same as numbers. Given the `rank`, it checks that, and has the exact type. */
  toNumbers<Rank extends number = number>(rank?: Rank): NestedAt<number, Rank> {
    const layout = this.layout('toNumbers');
    if (rank !== undefined && rank !== layout.shape.length) {
      checkInteger('toNumbers', 'rank', rank, 0);
      refuseShape('toNumbers', layout, `${rank} dimensions`);
    }
    return this.nested('toNumbers', numberReader('toNumbers', layout.dtype)) as NestedAt<
      number,
      Rank
    >;
  }

  /** The element of a tensor that has exactly one. */
  item(): Value {
    return this.element('item');
  }

  /** The same as a number. It refuses a complex one, and an integer beyond 2^53. */
  toNumber(): number {
    return numberReader('toNumber', this.layout('toNumber').dtype)(this.element('toNumber'));
  }

  /** For `JSON.stringify`. `data` is row-major, with strings for numbers that JSON would lose. */
  toJSON(): { dtype: DType; shape: number[]; data: JsonValue[] } {
    const data: JsonValue[] = [];
    this.nested('toJSON', (value) => data.push(jsonOf(value)));
    return { dtype: this.dtype, shape: [...this.shape], data };
  }

  /** Views along the first dimension. */
  *[Symbol.iterator](): IterableIterator<Tensor> {
    const layout = this.sizedLayout('iterator');
    if (layout.shape.length === 0) refuseShape('iterator', layout, 'a dimension to go along');
    for (let i = 0; i < layout.shape[0]; i++) yield this.select(0, i);
  }

  /** `toNumber()` where only a number will do, as in `t > 0.5`, and otherwise text. */
  [Symbol.toPrimitive](hint: string): number | string {
    return hint === 'number' ? this.toNumber() : this.toString();
  }

  /** Its values, shape and dtype, abridged when it is large. */
  override toString(): string {
    const { context } = this;
    if (this.disposed || context.disposed) return 'tensor(<disposed>)';
    if (context.refuseReentry || context.native.checkIdle(this.id) < 0) return 'tensor(<busy>)';
    return printTensor(this.context.memory.buffer, this.layout('toString'));
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  /** @internal */
  private lend(caller: string): StorageArray {
    const layout = this.readableLayout(caller);
    if (!layout.contiguous) {
      const problem = `the tensor has shape [${layout.shape}] and strides [${layout.strides}]`;
      refuse(caller, `${problem}; expected a contiguous one. Use contiguous() or toTypedArray()`);
    }
    const data = storageView(this.context.memory.buffer, layout);
    owners.set(data, this);
    return data;
  }

  /** @internal */
  private exchange(caller: string, array: TypedArray, writes: boolean): void {
    const { memory } = this.context;
    const layout = this.readableLayout(caller);
    let outside = asStorage(caller, array, layout);
    if (layout.contiguous) {
      const inside = layout.storage?.length ? layout.storage : storageView(memory.buffer, layout);
      layout.storage = inside;
      return writes ? inside.set(outside as never) : outside.set(inside as never);
    }
    // The array may lie in this heap, and is then detached if the copy makes it grow.
    const { buffer, byteOffset, length } = outside;
    const inHeap = buffer === memory.buffer;
    const dense = this.clone();
    try {
      if (inHeap) outside = new (storageOf(layout.dtype))(memory.buffer, byteOffset, length);
      dense.exchange(caller, outside, writes);
      if (writes) this.copy_(dense);
    } finally {
      dense.dispose();
    }
  }

  /** @internal */
  private nested<Item>(caller: string, convert: (value: Value) => Item): Nested<Item> {
    const layout = this.readableLayout(caller);
    checkNestedSize(caller, layout.shape, layout.dtype, 'use toTypedArray()');
    return readNested(this.context.memory.buffer, layout, convert);
  }

  /** @internal */
  private element(caller: string): Value {
    const layout = this.readableLayout(caller);
    if (layout.size !== 1) refuseShape(caller, layout, 'one element');
    return readerOf(this.context.memory.buffer, layout)(0);
  }

  /** @internal */
  private layout(caller: string): Layout {
    const id = this.idFor(this.context, caller, 'tensor');
    const layout = this.state.layout ?? readLayout(this.context, id, caller);
    if (layout.lateDim < 0) this.state.layout = layout;
    return layout;
  }

  /** @internal */
  sizedLayout(caller: string, name?: string): Layout {
    const layout = this.layout(caller);
    if (layout.lateDim < 0) return layout;
    this.context.check(this.context.native.checkIdle(this.id), caller);
    const dimension = `dimension ${layout.lateDim}${name ? ` of '${name}'` : ''}`;
    refuse(caller, `the size of ${dimension} is known only when the plan runs`);
  }

  /** @internal */
  private readableLayout(caller: string): Layout {
    const layout = this.layout(caller);
    this.context.checkAccess(this.id, caller);
    return layout;
  }
}
