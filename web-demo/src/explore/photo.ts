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

/**
 * Gives each clear pixel the mean colour of the smallest block around it that is not all clear.
 * `weights` is [1, height, width], 0 where a pixel is clear, and `weighted` the colours times that.
 */
function fillClear(weighted: Tensor, weights: Tensor): Tensor {
  if (weights.size === 1) return weighted.div(weights).nanToNum();
  const size = weights.shape.slice(1);
  const halve = (x: Tensor) => x.adaptiveAvgPool2d(size.map((side) => Math.ceil(side / 2)));
  const coarse = fillClear(halve(weighted), halve(weights));
  const around = coarse.unsqueeze(0).interpolate({ size, mode: 'bilinear' }).squeeze(0);
  return weighted.div(weights).where(weights.gt(0), around);
}

/** float32 [3, height, width]. A canvas holds clear pixels as black, which must not bleed. */
export const planesOf = (op: Runtime, { rgba, visible }: Photo): Tensor =>
  op.scope(() => {
    const planes = op.stack(channelsOf(rgba)).to('float32');
    if (visible === rgba.size) return planes;
    const weights = isVisible(rgba).to('float32').unsqueeze(0);
    return fillClear(planes.mul(weights), weights);
  });
