// An image as tensors, for the scenes that show one.
import type { Runtime, Tensor } from 'oplane';
import { roundTicks } from '../shared/ticks.ts';
import { channelsOf, isVisible } from './plans/pixels.ts';

export interface Photo {
  /** int32 [height, width]. */
  rgba: Tensor;
  /** How many pixels are not clear. */
  visible: number;
  facts: string;
  /** What every frame of it says. */
  captions: { aspect: number; verdict?: string };
}

export const BRIGHTNESS_TICKS = roundTicks(0, 256);

/** Scales the image down if a side is longer than `longestSide`, and closes it. */
export function photoOf(op: Runtime, image: ImageBitmap, longestSide: number): Photo {
  const scale = Math.min(1, longestSide / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.round(side * scale) || 1);
  const origin = scale < 1 ? `, down from ${image.width} × ${image.height}` : '';
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, width, height);
  image.close();

  const { data } = context.getImageData(0, 0, width, height);
  const rgba = op.tensor(new Int32Array(data.buffer), { shape: [height, width] });
  const visible = op.scope(() => isVisible(rgba).sum().toNumber());
  return {
    rgba,
    visible,
    facts: `${width} × ${height} pixels${origin}`,
    captions: {
      aspect: width / height,
      verdict: visible === 0 ? 'Every pixel is transparent' : undefined,
    },
  };
}

/** float32 [3, height, width]. */
export const planesOf = (op: Runtime, { rgba }: Photo): Tensor =>
  op.scope(() => op.stack(channelsOf(rgba)).to('float32'));
