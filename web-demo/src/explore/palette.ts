import type { Runtime, Tensor } from 'oplane';

// From dark to light, so that the order survives colour blindness and grey print.
export const STOPS = [
  [10, 10, 30],
  [48, 22, 104],
  [128, 38, 134],
  [208, 66, 108],
  [248, 140, 74],
  [254, 244, 186],
];
const LEVELS = 256;

const pixelOf = ([r, g, b]: number[]) => (0xff << 24) | (b << 16) | (g << 8) | r;

/** Far enough from the whole palette that one line of it stands out. */
export const NAN_MARK = { pixel: pixelOf([0, 229, 255]), label: 'NaN' };

/** An RGBA pixel for each level, and then one for NaN, as int32. */
export function makePalette(op: Runtime): Tensor {
  const levels = Array.from({ length: LEVELS }, (_, level) => {
    const position = (level / (LEVELS - 1)) * (STOPS.length - 1);
    const [from, to] = [STOPS[Math.floor(position)], STOPS[Math.ceil(position)]];
    return pixelOf(from.map((value, i) => Math.round(value + (to[i] - value) * (position % 1))));
  });
  return op.tensor(Int32Array.of(...levels, NAN_MARK.pixel));
}

/** Spreads the palette from `low` to `high`. */
export function colourise(values: Tensor, low: Tensor, high: Tensor, palette: Tensor): Tensor {
  const width = high.sub(low).clamp({ min: 1e-6 });
  const level = values
    .sub(low)
    .div(width)
    .mul(LEVELS)
    .clamp({ min: 0, max: LEVELS - 1 });
  const index = level.nanToNum({ nan: LEVELS }).to('int32');
  return palette.indexSelect(0, index.flatten()).reshape(values.shape);
}
