// Writes a call's arguments into the heap, in the form that src/runtime/request.h reads.
import { checkLength, refuse, refuseValue } from '../checks.ts';
import { FloatScalar, isComplex } from '../values/scalars.ts';
import { type Group, type Handle, isTensor, type State } from './handle.ts';
import type { Instance } from './instance.ts';

/** In the order of C++'s Tag. */
export const enum Tag {
  Tensor,
  Target,
  Out,
  Absent,
  Bool,
  Number,
  Int64,
  UInt64,
  Float64,
  Complex128,
  Text,
  List,
}

const TAG_BITS = 8;
const FIRST_CAPACITY = 256;
/** The room that a longer request needed is given back by the next. */
const LONGEST_KEPT = 2 ** 13;
const LONGEST_TEXT = 2 ** 16;
const SERIAL_MASK = 2 ** 30 - 1;
const QUESTION_MARK = 0x3f;

const asFloats = new Float64Array(2);
const asBigInt = new BigInt64Array(asFloats.buffer);
const asWords = new Int32Array(asFloats.buffer);

export class Request {
  /** The words written so far. */
  private length = 0;
  /** Counts the requests begun, so that `end` can tell if another came between. */
  serial = 0;
  /** The newest arena among the tensors written so far, which the results are to join. */
  group: Group | undefined = undefined;
  /** While a plan is recorded, the tensors of arenas that any request has named. */
  owned: Set<State> | undefined = undefined;
  private readonly instance: Instance;
  private caller = '';
  private capacity = 0;
  /** Empty after the heap has grown. */
  private words = new Int32Array(0);

  constructor(instance: Instance) {
    this.instance = instance;
  }

  /** Starts over. Errors name `caller`. */
  begin(caller: string): this {
    if (this.length > LONGEST_KEPT) this.words = new Int32Array((this.capacity = 0));
    this.caller = caller;
    this.length = 0;
    this.group = undefined;
    this.serial = (this.serial + 1) & SERIAL_MASK;
    return this;
  }

  /** The length in words, given `serial` as `begin` left it. Reading an argument may run any code. */
  end(serial: number, caller: string): number {
    if (serial === this.serial) return this.length;
    refuse(caller, 'a getter among the arguments called the runtime; read its value beforehand');
  }

  /** An argument that only a tensor will do for. */
  tensor(tag: Tag, name: string, value: unknown): void {
    if (!isTensor(value)) refuseValue(this.caller, name, value, 'a tensor');
    this.handle(tag, name, value);
  }

  /** An operator's argument, by its JavaScript type. The operator decides whether it will do. */
  argument(name: string, value: unknown): void {
    if (value === undefined || value === null) this.start(Tag.Absent, 0);
    else if (isTensor(value)) this.handle(Tag.Tensor, name, value);
    else if (typeof value === 'string') this.text(name, value);
    else if (Array.isArray(value)) this.list(name, value);
    else if (!this.scalar(name, value)) {
      refuseValue(this.caller, name, value, 'a tensor, a scalar, a string or an array');
    }
  }

  integer(value: number): void {
    const at = this.start(Tag.Number, 2);
    this.words[at] = value;
    this.words[at + 1] = Math.floor(value / 2 ** 32);
  }

  /** The results will be computed from this tensor. */
  inherit(state: State): void {
    const { group } = state;
    if (group === undefined) return;
    if (group.serial > (this.group?.serial ?? 0)) this.group = group;
    this.owned?.add(state);
  }

  private handle(tag: Tag, name: string, handle: Handle): void {
    this.word(tag, handle.idFor(this.instance, this.caller, name));
    this.inherit(handle.state);
  }

  /** Returns false if `value` is not one. */
  private scalar(name: string, value: unknown): boolean {
    if (typeof value === 'number') {
      if (Number.isSafeInteger(value) && !Object.is(value, -0)) this.integer(value);
      else this.floats(Tag.Float64, value);
    } else if (typeof value === 'boolean') this.word(Tag.Bool, Number(value));
    else if (typeof value === 'bigint') this.bigint(name, value);
    else if (value instanceof FloatScalar) this.floats(Tag.Float64, value.value);
    else if (isComplex(value)) this.floats(Tag.Complex128, value.re, value.im);
    else return false;
    return true;
  }

  private bigint(name: string, value: bigint): void {
    const signed = BigInt.asIntN(64, value) === value;
    if (!signed && BigInt.asUintN(64, value) !== value) {
      refuseValue(this.caller, name, value, 'an integer that fits 64 bits');
    }
    asBigInt[0] = value;
    this.copyWords(signed ? Tag.Int64 : Tag.UInt64, 2);
  }

  private floats(tag: Tag, first: number, second = 0): void {
    asFloats[0] = first;
    asFloats[1] = second;
    this.copyWords(tag, tag === Tag.Complex128 ? 4 : 2);
  }

  private text(name: string, text: string): void {
    if (text.length > LONGEST_TEXT) refuseValue(this.caller, name, text, 'a shorter string');
    const at = this.start(Tag.Text, text.length);
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      this.words[at + i] = code > 0 && code < 0x80 ? code : QUESTION_MARK;
    }
  }

  private list(name: string, items: unknown[]): void {
    const { length } = items;
    checkLength(this.caller, name, length);
    const ofTensors = isTensor(items[0]);
    this.word(Tag.List, length);
    for (let i = 0; i < length; i++) {
      const item = items[i];
      if (ofTensors && isTensor(item)) this.handle(Tag.Tensor, name, item);
      else if (ofTensors || !this.scalar(name, item)) {
        refuseValue(this.caller, `${name}[${i}]`, item, 'only numbers or only tensors');
      }
    }
  }

  private word(tag: Tag, word: number): void {
    const at = this.start(tag, 1);
    this.words[at] = word;
  }

  private copyWords(tag: Tag, count: number): void {
    const at = this.start(tag, count);
    for (let i = 0; i < count; i++) this.words[at + i] = asWords[i];
  }

  /** Starts a value, and returns where its `count` words go. */
  private start(tag: Tag, count: number): number {
    const at = this.length + 1;
    this.length = at + count;
    if (this.length > this.words.length) this.makeRoom();
    this.words[at - 1] = tag | (count << TAG_BITS);
    return at;
  }

  private makeRoom(): void {
    const { instance } = this;
    if (this.length > this.capacity) {
      const capacity = Math.max(2 * this.length, FIRST_CAPACITY);
      instance.check(instance.native.reserve(capacity), this.caller);
      this.capacity = capacity;
    }
    const address = instance.native.requestAddress();
    this.words = new Int32Array(instance.memory.buffer, address, this.capacity);
  }
}
