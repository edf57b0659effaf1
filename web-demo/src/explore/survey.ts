// One look at every value of a slice, which leaves as few as the screen can show.
import type { Runtime, Tensor } from 'oplane';

export interface Survey {
  /** One value of each block: NaN or an infinity if it has one, and otherwise its first. */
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

/** `slice` is real and 2-D. `steps` are the rows and columns of a block, at most those of `slice`. */
export function survey(op: Runtime, slice: Tensor, steps: number[]): Survey {
  return op.scope(() => {
    const [nans, infinities, sum] = op.plan(count, [slice]).run().map(Number);
    let cells = slice.index(steps.map((step) => `::${step}`).join());
    if (nans + infinities > 0) {
      for (const extreme of ['amin', 'amax'] as const) {
        const pooled = pool(op, slice, steps, extreme);
        cells = cells.where(pooled.isfinite(), pooled);
      }
    }
    const mean = sum / (slice.size - nans - infinities);
    return { cells: cells.contiguous(), nans, infinities, mean };
  });
}
