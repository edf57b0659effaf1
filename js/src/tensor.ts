import type { Context } from './bridge/context.ts';
import { Handle, HandleKind } from './bridge/handle.ts';
import { type Layout, readLayout } from './bridge/layout.ts';
import { owners } from './bridge/lifetimes.ts';
import { refuse } from './checks.ts';
import { OplaneError } from './errors.ts';
import type { DType, StorageArray } from './values/dtypes.ts';
import { checkNestedSize, readerOf, readNested, storageView } from './values/elements.ts';
import { printTensor } from './values/print.ts';
import type { Nested, Scalar, Value } from './values/scalars.ts';

/** A tensor, or a scalar that stands for one. */
export type Operand = Tensor | Scalar;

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

  /**
   * The elements of a contiguous tensor in place, for reading and writing. The array is valid until
   * `dispose` or the next allocation, whose input it may be; read the property again afterwards.
   */
  get data(): StorageArray {
    const layout = this.readableLayout('data');
    if (!layout.contiguous) {
      const problem = `the tensor has shape [${layout.shape}] and strides [${layout.strides}]`;
      refuse('data', `${problem}; expected a contiguous one. Use contiguous() or toTypedArray()`);
    }
    const data = storageView(this.context.memory.buffer, layout);
    owners.set(data, this);
    return data;
  }

  /** A row-major copy in the dtype's storage type. */
  toTypedArray(): StorageArray {
    const layout = this.readableLayout('toTypedArray');
    if (layout.contiguous) return storageView(this.context.memory.buffer, layout).slice();
    const dense = this.contiguous();
    try {
      return dense.toTypedArray();
    } finally {
      dense.dispose();
    }
  }

  /** The elements in nested arrays; for rank 0, the one element. */
  toArray(): Nested {
    const layout = this.readableLayout('toArray');
    checkNestedSize('toArray', layout.shape, layout.dtype, 'use toTypedArray()');
    return readNested(this.context.memory.buffer, layout);
  }

  /** The element of a tensor that has exactly one. */
  item(): Value {
    const layout = this.readableLayout('item');
    if (layout.size !== 1) {
      const problem = `the tensor has shape [${layout.shape.join(', ')}]; expected one element`;
      throw new OplaneError('SHAPE_MISMATCH', `item: ${problem}`);
    }
    return readerOf(this.context.memory.buffer, layout)(0);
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
