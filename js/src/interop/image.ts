import { checkOptions, refuseValue } from '../checks.ts';
import { checkRuntime, checkTensor, isShape, reportAs, withBytes } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { construct, type DomOr, refuseDType, refuseShape } from './platform.ts';

/** What is read of an `ImageData`. */
export interface ImagePixels {
  readonly width: number;
  readonly height: number;
  readonly data: ArrayBufferView & ArrayLike<number>;
}

const RGBA = 4;
const OPAQUE = 255;

/** Copies an `ImageData` into a tensor of shape [height, width, 4]: uint8, unless it is HDR. */
export function fromImageData(op: Runtime, image: ImagePixels): Tensor {
  const caller = 'fromImageData';
  checkRuntime(caller, op);
  const shape = [image?.height, image?.width, RGBA];
  if (!isShape(shape) || !ArrayBuffer.isView(image.data)) {
    refuseValue(caller, 'image', image, "an ImageData, such as a canvas's getImageData() gives");
  }
  return reportAs(caller, () => op.tensor(image.data, { shape }));
}

function spreadToRgba(source: Uint8Array, channels: number, target: Uint8ClampedArray): void {
  if (channels === RGBA) return target.set(source);
  const [green, blue] = channels === 3 ? [1, 2] : [0, 0];
  for (let from = 0, to = 0; from < source.length; from += channels, to += RGBA) {
    target[to] = source[from];
    target[to + 1] = source[from + green];
    target[to + 2] = source[from + blue];
    target[to + 3] = channels === 2 ? source[from + 1] : OPAQUE;
  }
}

/**
 * A copy of a uint8 tensor of shape [height, width] or [height, width, channels]. One to four
 * channels are grey, grey and alpha, RGB, and RGBA.
 */
export function toImageData(
  tensor: Tensor,
  options: { colorSpace?: 'srgb' | 'display-p3' } = {},
): DomOr<'ImageData', ImagePixels> {
  const caller = 'toImageData';
  checkTensor(caller, 'tensor', tensor);
  checkOptions(caller, options, ['colorSpace']);
  return reportAs(caller, () => {
    const { dtype, shape } = tensor;
    if (dtype !== 'uint8') {
      // Only the caller knows whether white is 1 or 255.
      refuseDType(dtype, "scale it to 0…255, then round() and cast it with to('uint8')");
    }
    const [height, width, channels = 1] = shape;
    if (shape.length < 2 || shape.length > 3 || channels > RGBA || tensor.size === 0) {
      refuseShape(shape, '[height, width] or [height, width, 1 to 4 channels], and not empty');
    }
    const image = construct('ImageData', () => new ImageData(width, height, options));
    withBytes(tensor, (bytes) => spreadToRgba(bytes, channels, image.data));
    return image;
  });
}
