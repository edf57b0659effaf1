import type { Tensor } from 'oplane';
import { colourise } from '../palette.ts';
import type { Knobs } from '../scene.ts';

/** How many elements share a pixel along a dimension. */
export const strideFor = (size: number) => Math.ceil(size / 1024);

/** float64 holds the range of every dtype. The planner fuses the cast, so it costs no memory. */
export const realOf = (x: Tensor) => (x.dtype.startsWith('complex') ? x.abs() : x).to('float64');

/** `slice` is any 2-D view. `min` and `max` bound the finite values of its whole tensor. */
export function heatMap(slice: Tensor, min: number, max: number, palette: Tensor, knobs: Knobs) {
  const values = realOf(slice);
  const percent = values
    .sub(min)
    .div(max - min || 1)
    .mul(100);
  const drawn = percent.index(slice.shape.map((size) => `::${strideFor(size)}`).join());
  const finite = values.isfinite();

  return {
    pixels: colourise(drawn, knobs.low, knobs.high, palette),
    finite: finite.sum(),
    sum: values.where(finite, 0).sum(),
    levels: percent.div(100),
  };
}
