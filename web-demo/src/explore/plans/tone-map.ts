import type { Tensor } from 'oplane';
import { channelsOf, countVisible, isVisible, lumaOf, recolour } from './pixels.ts';

export const FILL = (0xff << 24) | 0x7a3dff;

export type Inputs = Record<'rgba' | 'shadows' | 'highlights' | 'gain', Tensor>;

/** `rgba` is int32 [height, width]: a canvas's bytes, four to an element. The rest have rank 0. */
export function toneMap({ rgba, shadows, highlights, gain }: Inputs) {
  const channels = channelsOf(rgba);
  const luma = lumaOf(channels);
  const mask = luma.lt(shadows).bitwiseOr(luma.gt(highlights)).bitwiseAnd(isVisible(rgba));

  const [step, scale] = [gain.div(255), gain.log1p().reciprocal().mul(255)];
  const tone = (level: Tensor) =>
    level.to('float32').mul(step).log1p().mul(scale).round().to('int32');

  return {
    pixels: recolour(rgba, channels.map(tone)).maskedFill(mask, FILL),
    selected: luma.maskedSelect(mask),
    bars: countVisible(tone(luma), rgba),
  };
}
