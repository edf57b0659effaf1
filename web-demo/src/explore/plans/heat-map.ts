import type { Tensor } from 'oplane';
import { colourise } from '../palette.ts';

export type Inputs = Record<'cells' | 'min' | 'span' | 'low' | 'high', Tensor>;

/**
 * `cells` is any 2-D view. The rest have rank 0: `min` and `span` are float64, which holds the range
 * of every dtype, and `low` and `high` are fractions of the span.
 */
export function heatMap({ cells, min, span, low, high }: Inputs, palette: Tensor) {
  const levels = cells.to('float64').sub(min).div(span);

  return {
    pixels: colourise(levels, low, high, palette),
    bars: levels.histc({ bins: 64, min: 0, max: 1 }),
  };
}
