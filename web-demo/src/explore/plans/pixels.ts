// `rgba` is int32 [height, width]: a canvas's bytes, four to an element.
import type { Tensor } from 'oplane';

const ALPHA = 0xff << 24;

export const channelsOf = (rgba: Tensor) =>
  [0, 8, 16].map((bits) => rgba.bitwiseRightShift(bits).bitwiseAnd(255));

export const isVisible = (rgba: Tensor) => rgba.bitwiseAnd(ALPHA).ne(0);

export const lumaOf = ([r, g, b]: Tensor[]) =>
  r.mul(54).add(g.mul(183)).add(b.mul(19)).bitwiseRightShift(8);

/** The nearest bytes to float32 [3, height, width]. */
export const bytesOf = (planes: Tensor) =>
  [0, 1, 2].map((i) => planes.select(0, i).clamp({ min: 0, max: 255 }).round().to('int32'));

/** `rgba` in other colours, and as transparent as it was. */
export const recolour = (rgba: Tensor, [r, g, b]: Tensor[]) =>
  r
    .bitwiseOr(g.bitwiseLeftShift(8))
    .bitwiseOr(b.bitwiseLeftShift(16))
    .bitwiseOr(rgba.bitwiseAnd(ALPHA));

/** A histogram of brightness from 0 to 255, without the clear pixels. */
export const countVisible = (brightness: Tensor, rgba: Tensor) =>
  brightness.to('float32').where(isVisible(rgba), -1).histc({ bins: 64, min: 0, max: 256 });
