import type { Tensor } from 'oplane';
import { bytesOf, countVisible, lumaOf, recolour } from './pixels.ts';

export type Inputs = Record<'rgba' | 'padded' | 'kernel' | 'bias', Tensor>;

/** `padded` is float32 [3, height, width], with a margin of half the square `kernel` all round. */
export function filter({ rgba, padded, kernel, bias }: Inputs) {
  const weight = kernel.expand([3, 1, ...kernel.shape]);
  const channels = bytesOf(padded.conv2d(weight, { groups: 3, bias: bias.expand([3]) }));

  return { pixels: recolour(rgba, channels), bars: countVisible(lumaOf(channels), rgba) };
}
