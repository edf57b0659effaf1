// One look at every value of a slice, which leaves as few as the screen can show.
import type { Runtime, Tensor } from 'oplane';
import type { Limits } from './limits.ts';

export interface Survey {
  /** One value of each block: NaN, an infinity or an outlier if it has one, or else its first. */
  cells: Tensor;
  nans: number;
  infinities: number;
  /** Of the finite values. */
  mean: number;
}

/** The extreme of each block of `steps`, in which NaN wins. The last blocks may be smaller. */
function pool(op: Runtime, slice: Tensor, steps: number[], extreme: 'amin' | 'amax'): Tensor {
  return steps.reduce((x, step, dim) => {
    const blocks = x.unfold(dim, step, step)[extreme]({ dim: 2 });
    const rest = x.slice(dim, blocks.shape[dim] * step);
    if (rest.size === 0) return blocks;
    return op.cat([blocks, rest[extreme]({ dim, keepdim: true })], { dim });
  }, slice);
}

function count(x: Tensor): Tensor[] {
  const finiteSum = x.to('float64').nanToNum({ posinf: 0, neginf: 0 }).sum();
  return [x.isnan().sum(), x.isinf().sum(), finiteSum];
}

/**
 * `slice` is real and 2-D. `steps` are the rows and columns of a block, at most those of `slice`.
 * Without `limits`, no value is an outlier.
 */
export function survey(op: Runtime, slice: Tensor, steps: number[], limits?: Limits): Survey {
  return op.scope(() => {
    const [nans, infinities, sum] = op.plan(count, [slice]).run().map(Number);
    const [min, max] = limits?.all ?? [0, 0];
    const [floor, ceiling] = limits?.fences ?? [-Infinity, Infinity];
    const isFinite = nans + infinities === 0;
    const extremes = [
      ...(isFinite && min >= floor ? [] : [pool(op, slice, steps, 'amin')]),
      ...(isFinite && max <= ceiling ? [] : [pool(op, slice, steps, 'amax')]),
    ];

    let cells = slice.index(steps.map((step) => `::${step}`).join());
    for (const extreme of extremes) {
      const value = extreme.to('float64');
      cells = extreme.where(value.lt(floor).bitwiseOr(value.gt(ceiling)), cells);
    }
    for (const extreme of extremes) cells = cells.where(extreme.isfinite(), extreme);
    const mean = sum / (slice.size - nans - infinities);
    return { cells: cells.contiguous(), nans, infinities, mean };
  });
}
