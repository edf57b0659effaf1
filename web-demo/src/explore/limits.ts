// The values that a heat map's colours span.
import type { Runtime, Tensor } from 'oplane';

export type Range = [min: number, max: number];

export interface Limits {
  /** Of the finite values. */
  all: Range;
  /** What lies outside this is an outlier. */
  fences: Range;
  /** `all` without outliers, if there are any and the other values differ. */
  typical?: Range;
}

const SAMPLE_SIZE = 2 ** 16;
const TAIL = 0.01;
// Among fewer values, the least and the greatest are too large a share to leave out.
const FEWEST_FOR_OUTLIERS = 32;
// The distance between two limits must be finite too.
const LARGEST = Number.MAX_VALUE / 4;

const bounded = (range: number[]) =>
  range.map((value) => Math.max(-LARGEST, Math.min(LARGEST, value))) as Range;

function finiteRange(op: Runtime, tensor: Tensor): Range {
  const bounds = (x: Tensor) =>
    x.dtype.includes('float')
      ? [x.where(x.isfinite(), Infinity).amin(), x.where(x.isfinite(), -Infinity).amax()]
      : [x.amin(), x.amax()];
  const results = op.plan(bounds, [tensor]).run();
  return results.map((bound) => Number(bound.item())) as Range;
}

/** Finite values in order. They are drawn at random, since a stride could meet one column only. */
function sortedSample(op: Runtime, tensor: Tensor): Float64Array {
  const { size } = tensor;
  const flat = tensor.asStrided([size], [1], 0);
  const sample =
    size > SAMPLE_SIZE ? flat.indexSelect(0, op.randint(size, [SAMPLE_SIZE], { seed: 1 })) : flat;
  return sample.maskedSelect(sample.isfinite()).sort().values.toTypedArray('float64');
}

/**
 * `tensor` is real and fills its storage. An outlier lies further outside the 1% and 99% quantiles
 * than they are apart. Without a finite value there are no limits.
 */
export function limitsOf(op: Runtime, tensor: Tensor): Limits | undefined {
  const [min, max] = op.scope(() => finiteRange(op, tensor));
  if (min > max) return undefined;
  const all = bounded([min, max]);

  const sample = op.scope(() => sortedSample(op, tensor));
  if (sample.length < FEWEST_FOR_OUTLIERS) return { all, fences: all };
  const tail = Math.ceil(TAIL * sample.length);
  const [low, high] = [sample[tail], sample[sample.length - 1 - tail]];
  const [floor, ceiling] = [low - (high - low), high + (high - low)];
  const fences: Range = [floor, ceiling];
  if (low === high || (min >= floor && max <= ceiling)) return { all, fences };
  const usual = sample.filter((value) => value >= floor && value <= ceiling);
  const typical = bounded([min < floor ? usual[0] : min, max > ceiling ? usual.at(-1)! : max]);
  return { all, fences, typical };
}
