import type { Tensor } from 'oplane';
import { colourise } from '../palette.ts';

export const DECIBELS = { min: -120, max: 0 };

export type Inputs = Record<'frames' | 'hann' | 'sharpness' | 'floor' | 'ceiling', Tensor>;

/**
 * `frames` is a view of overlapping runs of samples, and `size` the picture's width and height.
 * Raising the Hann window to a power narrows it.
 */
export function spectrogram(inputs: Inputs, size: number[], palette: Tensor) {
  const { frames, hann, sharpness, floor, ceiling } = inputs;
  const window = hann.pow(sharpness);
  const spectrum = frames.mul(window).rfft().abs();
  // Each pixel takes the loudest of its frames and bins, so no click or thin tone is lost.
  const loudest = spectrum.unsqueeze(0).adaptiveMaxPool2d(size).squeeze(0);
  const decibels = loudest.div(window.sum().div(2)).log10().mul(20);

  return {
    pixels: colourise(decibels.T.flip([0]), floor, ceiling, palette),
    peak: decibels.where(decibels.isfinite(), -Infinity).amax(),
    hasNan: decibels.isnan().any(),
    bars: decibels.histc({ bins: 64, ...DECIBELS }),
  };
}
