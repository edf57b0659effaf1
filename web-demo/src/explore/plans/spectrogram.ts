import type { Tensor } from 'oplane';
import { colourise } from '../palette.ts';
import type { Knobs } from '../scene.ts';

export const FRAMES = 960;
export const DECIBELS = { min: -120, max: 0 };

/** `signal` is float32 [samples]. Raising the Hann window to a power narrows it. */
export function spectrogram(signal: Tensor, hann: Tensor, palette: Tensor, knobs: Knobs) {
  const window = hann.pow(knobs.sharpness);
  const hopLength = Math.ceil(signal.size / FRAMES);
  const spectrum = signal.stft(hann.size, { hopLength, window, padMode: 'constant' });
  const decibels = spectrum.abs().div(window.sum().div(2)).log10().mul(20);

  return {
    pixels: colourise(decibels.flip([0]), knobs.floor, knobs.ceiling, palette),
    peak: decibels.amax(),
    levels: decibels.sub(DECIBELS.min).div(DECIBELS.max - DECIBELS.min),
  };
}
