// Turns an image into a vision model's input: letterboxed, normalised, and laid out as NCHW.
//   node image-to-input.mjs <a PPM, PGM, PAM or .npy file> [the result: .npy, or raw float32]
import { readFileSync, writeFileSync } from 'node:fs';
import { createRuntime } from 'oplane';
import { writeNpy } from 'oplane/io';
import { isNpy, readNpyFile } from './npy-file.mjs';
import { runAsProgram } from './program.mjs';
import { readNetpbm } from './netpbm.mjs';

const BORDER = 114;
export const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };

/** Where an image lands when it is scaled to fit a square, and centred. */
export function letterbox(imageHeight, imageWidth, size) {
  const scale = size / Math.max(imageHeight, imageWidth);
  const [height, width] = [imageHeight, imageWidth].map((n) => Math.max(Math.round(n * scale), 1));
  return { height, width, top: (size - height) >> 1, left: (size - width) >> 1 };
}

/** Converts uint8 `pixels`, [height, width, 3 or 4], to [1, 3, size, size]. */
export function imageInput(op, pixels, options = {}) {
  const { size = 640, dtype = 'float32', antialias = false } = options;
  const { mean, std } = { ...IMAGENET, ...options };
  const { height, width, top, left } = letterbox(pixels.shape[0], pixels.shape[1], size);
  const rgb = pixels.index('None, ..., :3').movedim(3, 1);
  const resized = op.interpolate(rgb, { size: [height, width], mode: 'bilinear', antialias });
  const margins = [left, size - width - left, top, size - height - top];
  // (x / 255 - mean) / std, without dividing every pixel.
  const gain = op.tensor(std.map((s) => [[1 / (255 * s)]]));
  const bias = op.tensor(std.map((s, c) => [[-mean[c] / s]]));
  return op.pad(resized, margins, { value: BORDER }).mul(gain).add(bias).to(dtype);
}

/** The same as a plan. For video, `pixels.write(frame)` and run it again. */
export const planImageInput = (op, pixels, options) =>
  op.plan((image) => imageInput(op, image, options), [pixels]);

/** An image file as uint8 [height, width, 3 or 4]. */
export function readPixels(op, path) {
  if (!isNpy(path)) {
    const { bytes, shape } = readNetpbm(readFileSync(path));
    return op.tensor(bytes, { shape });
  }
  const expected = 'uint8 [height, width, 3 or 4]';
  const pixels = readNpyFile(op, path, [3], expected);
  const { dtype, shape } = pixels;
  if (dtype === 'uint8' && [3, 4].includes(shape[2])) return pixels;
  throw new Error(`the array is ${dtype} [${shape.join(', ')}]; expected ${expected}`);
}

await runAsProgram(import.meta.url, async (path, outputPath) => {
  const op = await createRuntime();
  const plan = planImageInput(op, readPixels(op, path));
  const input = plan.run();
  console.log(`${plan.explain()}\n\n${input}`);
  if (outputPath) writeFileSync(outputPath, isNpy(outputPath) ? writeNpy(input) : input.data);
});
