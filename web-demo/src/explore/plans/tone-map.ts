import type { Tensor } from 'oplane';
import type { Knobs } from '../scene.ts';

const OPAQUE = 0xff << 24;
const FILL = OPAQUE | 0x7a3dff;

/** `rgba` is int32 [height, width]: a canvas's bytes, four to an element. */
export function toneMap(rgba: Tensor, { shadows, highlights, gain }: Knobs) {
  const [r, g, b] = [0, 8, 16].map((bits) => rgba.bitwiseRightShift(bits).bitwiseAnd(255));
  const luma = r.mul(54).add(g.mul(183)).add(b.mul(19)).bitwiseRightShift(8);
  const mask = luma.lt(shadows).bitwiseOr(luma.gt(highlights));

  const [step, scale] = [gain.div(255), gain.log1p().reciprocal().mul(255)];
  const tone = (channel: Tensor) =>
    channel.to('float32').mul(step).log1p().mul(scale).round().to('int32');
  const toned = tone(r)
    .bitwiseOr(tone(g).bitwiseLeftShift(8))
    .bitwiseOr(tone(b).bitwiseLeftShift(16))
    .bitwiseOr(OPAQUE);

  return {
    pixels: toned.maskedFill(mask, FILL),
    selected: luma.maskedSelect(mask),
    levels: luma.div(256),
  };
}
