// op.define: operators written in JavaScript. See src/runtime/host_operators.h for the other half.
import type { Callback } from './bridge/callbacks.ts';
import type { Context } from './bridge/context.ts';
import { disposable } from './bridge/handle.ts';
import { sizeOf } from './bridge/layout.ts';
import { Tag } from './bridge/request.ts';
import {
  checkLength,
  checkOptionNames,
  isRecord,
  refuse,
  refuseValue,
  settled,
  tagOf,
} from './checks.ts';
import type { Definition, Elements, TensorDescription } from './definition.ts';
import { tensorsOf } from './results.ts';
import { Tensor } from './tensor.ts';
import { checkedDType, checkedShape } from './values/descriptions.ts';
import { DTYPES } from './values/dtypes.ts';
import { storageView } from './values/elements.ts';
import { snapshot } from './values/snapshot.ts';

type Options = Record<string, unknown>;

// Control characters and halves of surrogate pairs would not survive the trip through C++ and JSON.
const NAME = /^[^\p{Cc}\p{Cs}]{1,100}$/u;

function checkedDefinition(definition: unknown): Definition<TensorDescription[]> {
  if (!isRecord(definition)) refuseValue('define', 'definition', definition, '{name, infer, run}');
  checkOptionNames('define', definition, ['name', 'infer', 'run']);
  const { name, infer, run } = definition;
  if (typeof name !== 'string' || !NAME.test(name)) {
    refuseValue('define', 'name', name, '1 to 100 printable characters');
  }
  for (const [field, fn] of Object.entries({ infer, run })) {
    // Async functions and generators have other tags.
    if (tagOf(fn) !== 'Function') refuseValue('define', field, fn, 'a synchronous function');
  }
  return { name, infer, run } as Definition<TensorDescription[]>;
}

function describeInput(context: Context, caller: string, input: unknown, i: number) {
  const name = `inputs[${i}]`;
  if (!(input instanceof Tensor)) refuseValue(caller, name, input, 'a tensor, with options last');
  input.idFor(context, caller, name);
  const { shape, dtype } = input.sizedLayout(caller, name);
  return { shape, dtype };
}

function checkedResult(caller: string, name: string, result: unknown): TensorDescription {
  if (typeof result !== 'object' || result === null) {
    refuseValue(caller, name, result, '{shape, dtype}');
  }
  const { shape, dtype } = result as Options;
  return {
    shape: Object.freeze(checkedShape(caller, `${name}.shape`, shape)),
    dtype: checkedDType(caller, `${name}.dtype`, dtype),
  };
}

/** A copy of what `infer` returned. */
function checkedResults(caller: string, answer: unknown): TensorDescription | TensorDescription[] {
  if (!Array.isArray(answer)) return checkedResult(caller, 'infer()', answer);
  if (answer.length === 0) refuse(caller, "'infer' returned no results; expected at least one");
  checkLength(caller, 'infer()', answer.length);
  return Array.from(answer, (result, i) => checkedResult(caller, `infer()[${i}]`, result));
}

function listOuts(caller: string, out: unknown, results: object): unknown[] {
  if (out === undefined || out === null) return [];
  if (!Array.isArray(results)) return [out];
  if (Array.isArray(out) && out.length === results.length) return Array.from(out);
  refuseValue(caller, 'out', out, `an array of length ${results.length}`);
}

/** Phase 2 of one call. It holds no tensor, so a plan can run it on any. */
function callbackOf(
  context: Context,
  { name, run }: Definition<TensorDescription[]>,
  inputs: TensorDescription[],
  results: TensorDescription[],
  options: Options,
): Callback {
  const tensors = [...inputs, ...results];
  return (table) => {
    const heap = context.memory.buffer;
    const addresses = new Uint32Array(heap, table, tensors.length);
    const elements = tensors.map(({ shape, dtype }, i) => {
      const data = storageView(heap, { dtype, address: addresses[i], size: sizeOf(shape) });
      return { data, shape, dtype } as Elements;
    });
    const written = elements.splice(inputs.length);
    context.isolate(name, 'run', () => settled(name, 'run', run(elements, written, options)));
  };
}

function call(
  context: Context,
  definition: Definition<TensorDescription[]>,
  operator: number,
  args: unknown[],
): Tensor | Tensor[] {
  const { name, infer } = definition;
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  const { out, ...given } = (isRecord(args.at(-1)) ? args.pop() : {}) as Options;
  const options = snapshot(name, given);
  const inputs = args.map((input, i) => describeInput(context, name, input, i));
  const inferred = context.isolate(name, 'infer', () => {
    const copies = inputs.map((input) => ({ ...input }));
    return checkedResults(name, settled(name, 'infer', infer(copies, options)));
  });
  const results = [inferred].flat();
  const outs = listOuts(name, out, inferred);

  const callbacks = context.planning ? (context.recorded ??= []) : [];
  const ticket = callbacks.push(callbackOf(context, definition, inputs, results, options)) - 1;
  const request = context.request.begin(name);
  const { serial } = request;
  request.integer(ticket);
  request.argument(
    'results',
    results.flatMap(({ shape, dtype }) => [DTYPES.indexOf(dtype), shape.length, ...shape]),
  );
  request.argument('inputs', args.length > 0 ? args : undefined);
  for (const tensor of outs) request.tensor(Tag.Out, 'out', tensor);
  const length = request.end(serial, name);

  const status = context.callingBack(callbacks, () => context.native.callDefined(operator, length));
  const tensors = tensorsOf(context, status, name, outs as Tensor[]);
  return Array.isArray(inferred) ? disposable(tensors) : tensors[0];
}

/** @internal */
export function define(context: Context, given: unknown): (...args: unknown[]) => unknown {
  const definition = checkedDefinition(given);
  const operator = context.check(context.native.define(definition.name), 'define');
  const defined = (...args: unknown[]) => call(context, definition, operator, args);
  return Object.defineProperty(defined, 'name', { value: definition.name });
}
