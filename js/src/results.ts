// Turns the handles that a native function returns into tensors.
import type { Context } from './bridge/context.ts';
import { regroup } from './bridge/lifetimes.ts';
import { Tensor } from './tensor.ts';

/** A new result of the last request, in the arena of its operands. */
function newResult(context: Context, id: number): Tensor {
  const result = new Tensor(context, id);
  const { group } = context.request;
  if (group !== undefined && !context.planning) regroup(result.state, group);
  return result;
}

/** The result of a native function that gives one tensor: `target` if it is that. */
export function tensorOf(
  context: Context,
  status: number,
  caller: string,
  target?: Tensor,
): Tensor {
  const id = context.check(status, caller);
  const result = target !== undefined && target.id === id ? target : newResult(context, id);
  if (context.tracer.enabled) context.tracer.deliver(result === target ? [] : [result]);
  return result;
}

/** The same for any number of tensors. */
export function tensorsOf(
  context: Context,
  status: number,
  caller: string,
  targets?: readonly Tensor[],
): Tensor[] {
  const results = unloggedTensorsOf(context, status, caller, targets);
  if (context.tracer.enabled) context.tracer.deliver(results.filter((t, i) => t !== targets?.[i]));
  return results;
}

/** The same, without calling the logger. */
export function unloggedTensorsOf(
  context: Context,
  status: number,
  caller: string,
  targets?: readonly Tensor[],
): Tensor[] {
  context.check(status, caller);
  const { native, memory } = context;
  const ids = new Uint32Array(memory.buffer, native.resultsAddress(), native.resultCount());
  const results: Tensor[] = [];
  for (let i = 0; i < ids.length; i++) {
    results.push(targets?.[i]?.id === ids[i] ? targets[i] : newResult(context, ids[i]));
  }
  return results;
}
