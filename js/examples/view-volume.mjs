// Draws a slice of a volume: percentiles of its finite values, a log scale, and a colour map.
//   node view-volume.mjs <a volume in .npy> <slice> <image.pam>
//   node view-volume.mjs <a raw float32 volume> <its shape, as 64x512x512> <slice> <image.pam>
import { writeFileSync } from 'node:fs';
import { createRuntime } from 'oplane';
import { isNpy, readNpyFile } from './npy-file.mjs';
import { readFloat32, runAsProgram } from './program.mjs';

/** 256 RGBA colours, from black through red and yellow to white. */
export function heatColours(op) {
  const ramps = op
    .arange(0, 768, 3)
    .index(':, None')
    .sub(op.tensor([0, 255, 510, -255]));
  return ramps.clamp({ min: 0, max: 255 }).to('uint8');
}

/**
 * Plans the drawing of `slice` as [height, width, 4] bytes, in which values that are not finite are
 * transparent. For another slice of the volume, run it with `{ inputs: [volume.index(i)] }`.
 */
export function planView(op, slice, colours, { percentiles = [1, 99] } = {}) {
  const count = colours.shape[0];
  return op.plan(
    (x) => {
      const finite = x.isfinite();
      const [low, high] = x.index(finite).quantile(percentiles.map((percent) => percent / 100));
      const brightness = x.sub(low).relu().log1p().div(high.sub(low).log1p());
      const level = brightness.mul(count).clamp({ max: count - 1 });
      const palette = op.cat([colours, op.zeros([1, 4], { dtype: 'uint8' })]);
      return palette.index(op.where(finite, level.to('int32'), count));
    },
    [slice],
  );
}

function readVolume(op, path, shape) {
  if (isNpy(path)) return readNpyFile(op, path, [3], '[slices, height, width]');
  const sizes = shape.split('x').map(Number);
  if (sizes.length !== 3) throw new Error(`the shape is ${shape}; expected three sizes`);
  return readFloat32(op, path, sizes);
}

await runAsProgram(import.meta.url, async (path, ...args) => {
  const shape = isNpy(path) ? undefined : args.shift();
  const [position, imagePath] = args;
  if (imagePath === undefined) {
    throw new Error(`expected ${isNpy(path) ? '' : 'a shape, '}a slice and an image to write`);
  }
  const op = await createRuntime();
  const slice = readVolume(op, path, shape).index(Number(position)).to('float32');
  const pixels = planView(op, slice, heatColours(op)).run().toTypedArray();
  const [height, width] = slice.shape;
  const header = `P7\nWIDTH ${width}\nHEIGHT ${height}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n`;
  writeFileSync(imagePath, Buffer.concat([Buffer.from(header), pixels]));
  console.log(`${imagePath}: ${width} x ${height}`);
});
