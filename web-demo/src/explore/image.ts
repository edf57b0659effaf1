import type { Runtime } from 'oplane';
import { formatCount, formatNumber } from '../shared/format.ts';
import { toneMap } from './plans/tone-map.ts';
import source from './plans/tone-map.ts?raw';
import { type Scene, ticksBetween } from './scene.ts';

// No screen shows more of it in this page.
const LONGEST_SIDE = 2048;

/** The image on white, scaled down if it is very large. */
function rasterise(image: ImageBitmap): ImageData {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.round(side * scale) || 1);
  const context = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  })!;
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** Takes over the image, and closes it. */
export function imageScene(op: Runtime, image: ImageBitmap): Scene {
  const { data, width, height } = rasterise(image);
  const isScaled = width !== image.width || height !== image.height;
  const origin = isScaled ? `, scaled down from ${image.width} × ${image.height}` : '';
  image.close();
  const rgba = op.tensor(new Int32Array(data.buffer), { shape: [height, width] });

  return {
    outline: {
      facts: `${width} × ${height} pixels${origin}`,
      source,
      fit: 'photo',
      sliders: [
        { name: 'gain', label: 'Tone-map gain', min: 0.1, max: 30, step: 0.1, value: 4 },
        { name: 'shadows', label: 'Mask shadows below', min: 0, max: 255, value: 4 },
        { name: 'highlights', label: 'Mask highlights above', min: 0, max: 255, value: 235 },
      ],
      histogram: { title: 'Brightness', ticks: ticksBetween(0, 256, String) },
    },
    input: () => rgba,
    compute: toneMap,
    caption: ({ selected }, { shadows, highlights }) => ({
      between: [shadows / 256, (highlights + 1) / 256],
      readouts: {
        'Pixels selected': formatCount(selected.size),
        'Share of the image': `${formatNumber((100 * selected.size) / rgba.size)}%`,
      },
    }),
  };
}
