// Calls an operator as its declaration says. No operator has code of its own.
import type { Context } from './bridge/context.ts';
import { type Declaration, Form, parseReturns, type Returns } from './bridge/declarations.ts';
import { disposable } from './bridge/handle.ts';
import { readAddress } from './bridge/layout.ts';
import type { OperatorInfo } from './bridge/operator-info.ts';
import { Tag } from './bridge/request.ts';
import { checkLength, checkOptionNames, isRecord, refuse, refuseValue } from './checks.ts';
import { tensorOf, tensorsOf } from './results.ts';
import { Expansion, type Shorthand, usesShorthand } from './shorthands.ts';
import { Tensor } from './tensor.ts';

const enum Source {
  Receiver,
  Position,
  Option,
}

interface Parameter {
  name: string;
  source: Source;
  /** It is left out when at least this many positional arguments are. */
  omittedFrom: number;
  isCondition: boolean;
}

// Small, unlike Infinity, which V8 would store out of line.
const NEVER = 99;

/** One way of calling one operator of one runtime. */
export class Caller {
  /** The runtime's. They identify it, without keeping its heap alive. */
  readonly declarations: readonly Declaration[];
  private readonly index: number;
  private readonly name: string;
  private readonly inPlace: boolean;
  private readonly returns: Returns;
  private readonly hasCondition: boolean;
  private readonly parameters: Parameter[] = [];
  /** How many of them come up to the last that is not an option. */
  private readonly leading: number = 0;
  private readonly positionals: string[] = [];
  private readonly options: string[] = [];
  /** Undefined if it has none. */
  private readonly shorthands: Shorthand[] | undefined = undefined;

  constructor(declarations: readonly Declaration[], index: number, info: OperatorInfo, form: Form) {
    const { returns, condition } = parseReturns(info.returns);
    this.declarations = declarations;
    this.index = index;
    this.inPlace = form === Form.InPlace;
    this.name = this.inPlace ? `${info.name}_` : info.name;
    this.returns = returns;
    this.hasCondition = condition !== undefined;

    let omissible = info.parameters.filter((each) => each.positional && each.optional).length;
    for (const { name, positional, optional } of info.parameters) {
      let source = positional ? Source.Position : Source.Option;
      if (name === 'input' && form !== Form.Function) source = Source.Receiver;
      else (positional ? this.positionals : this.options).push(name);
      const omittedFrom = positional && optional ? omissible-- : NEVER;
      this.parameters.push({ name, source, omittedFrom, isCondition: name === condition });
      if (positional) this.leading = this.parameters.length;
    }
    if (!info.view && returns !== 'boolean' && !this.inPlace) this.options.push('out');

    for (const { name, shorthand: kind } of info.parameters) {
      if (!kind) continue;
      const position = this.positionals.indexOf(name);
      const isLast = position === this.positionals.length - 1;
      (this.shorthands ??= []).push({ name, kind, position, isLast });
    }
  }

  call(context: Context, receiver: Tensor | undefined, args: unknown[]): unknown {
    let count = args.length;
    while (count > 0 && args[count - 1] === undefined) count--;
    const options = count > 0 ? optionsIn(args[count - 1]) : undefined;
    if (options !== undefined) {
      checkOptionNames(this.name, options, this.options);
      count--;
    }
    if (this.shorthands && usesShorthand(this.shorthands, args, count, options)) {
      args.length = count;
      return this.sendExpanded(context, receiver, args, options);
    }
    return this.send(context, receiver, args, count, options);
  }

  /** The first `count` of `args` are the positional arguments. */
  private send(
    context: Context,
    receiver: Tensor | undefined,
    args: unknown[],
    count: number,
    options: Record<string, unknown> | undefined,
  ): unknown {
    const omitted = this.positionals.length - count;
    if (omitted < 0) this.refuseCount(count);

    const request = context.request.begin(this.name);
    const { serial } = request;
    const { parameters } = this;
    let returns = this.hasCondition ? 'Tensor' : this.returns;
    // C++ takes the parameters that are not written as absent.
    const written = options === undefined ? this.leading : parameters.length;
    for (let i = 0, next = 0; i < written; i++) {
      const { name, source, omittedFrom, isCondition } = parameters[i];
      if (source === Source.Receiver) {
        request.tensor(this.inPlace ? Tag.Target : Tag.Tensor, name, receiver);
        continue;
      }
      let value;
      if (source === Source.Option) value = options?.[name];
      else if (omitted < omittedFrom && next < count) value = args[next++];
      if (isCondition && (value ?? false) !== false) returns = this.returns;
      request.argument(name, value);
    }

    const out = options?.out ?? undefined;
    if (typeof returns !== 'string') returns = fieldsAskedFor(returns, options);
    if (returns !== 'Tensor') return this.finishOther(context, serial, returns, out);
    if (out !== undefined) request.tensor(Tag.Out, 'out', out);
    const status = context.native.call(this.index, request.end(serial, this.name));
    return tensorOf(
      context,
      status,
      this.name,
      this.inPlace ? receiver : (out as Tensor | undefined),
    );
  }

  private sendExpanded(
    context: Context,
    receiver: Tensor | undefined,
    args: unknown[],
    options: Record<string, unknown> | undefined,
  ): unknown {
    const expansion = new Expansion(context, this.name, receiver ?? args[0], args, options);
    try {
      for (const shorthand of this.shorthands ?? []) expansion.expand(shorthand);
      return this.send(context, receiver, args, args.length, expansion.options);
    } finally {
      expansion.dispose();
    }
  }

  /** The rest of a call that returns anything but one tensor. */
  private finishOther(
    context: Context,
    serial: number,
    returns: Exclude<Returns, 'Tensor'>,
    out: unknown,
  ) {
    const { request } = context;
    if (returns === 'boolean') context.refuseWhilePlanning(this.name);
    const outs = out === undefined ? [] : this.listOuts(returns, out);
    for (const tensor of outs) request.tensor(Tag.Out, 'out', tensor);
    const status = context.native.call(this.index, request.end(serial, this.name));
    const results = tensorsOf(context, status, this.name, outs as Tensor[]);

    if (returns === 'Tensor[]') return disposable(results);
    if (returns !== 'boolean') {
      const fields: Record<string, Tensor | Tensor[]> = {};
      for (let i = 0; i < returns.length; i++) {
        const field = returns[i];
        if (field.endsWith(']')) fields[field.slice(0, -2)] = results.slice(i);
        else fields[field] = results[i];
      }
      return disposable(fields);
    }
    const address = readAddress(context, results[0].id, this.name);
    const answer = new Uint8Array(context.memory.buffer)[address] !== 0;
    results[0].dispose();
    return answer;
  }

  private listOuts(returns: Returns, out: unknown): unknown[] {
    if (Array.isArray(returns)) {
      if (!isRecord(out)) refuseValue(this.name, 'out', out, `{${returns.join(', ')}}`);
      const names = returns.map((field) => field.replace('[]', ''));
      checkOptionNames(this.name, out, names);
      return names.flatMap((name, i) => (name === returns[i] ? [out[name]] : out[name]));
    }
    if (!Array.isArray(out) || out.length === 0) {
      refuseValue(this.name, 'out', out, 'an array with a tensor for each result');
    }
    checkLength(this.name, 'out', out.length);
    return Array.from(out);
  }

  private refuseCount(count: number): never {
    const expected = [...this.positionals];
    if (this.options.length > 0) expected.push(`{${this.options.join(', ')}}`);
    refuse(this.name, `got ${count} positional arguments; expected (${expected.join(', ')})`);
  }
}

/** Fields that depend on an option come last. A lone field is returned as it is. */
function fieldsAskedFor(fields: string[], options: Record<string, unknown> | undefined): Returns {
  if (!fields.at(-1)!.includes(' ')) return fields;
  const names = [];
  for (const field of fields) {
    const [name, option] = field.split(' if ');
    if (option === undefined || options?.[option]) names.push(name);
  }
  return names.length === 1 ? 'Tensor' : names;
}

/** The last argument, if it is the options rather than a value. */
function optionsIn(last: unknown): Record<string, unknown> | undefined {
  if (typeof last !== 'object' || last instanceof Tensor) return undefined;
  return isRecord(last) && !('re' in last) ? last : undefined;
}
