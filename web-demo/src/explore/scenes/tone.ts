import type { Runtime } from 'oplane';
import { formatCount, formatNumber } from '../../shared/format.ts';
import { BRIGHTNESS_TICKS, photoOf } from '../photo.ts';
import { FILL, type Inputs, toneMap } from '../plans/tone-map.ts';
import source from '../plans/tone-map.ts?raw';
import type { Scene } from '../scene.ts';

// No screen shows more of it in this page.
const LONGEST_SIDE = 2048;

/** Where a level of the original lies after tone-mapping, from 0 to 1. */
const toned = (level: number, gain: number) => Math.log1p((gain * level) / 255) / Math.log1p(gain);

export function toneScene(op: Runtime, image: ImageBitmap): Scene<Inputs> {
  const { rgba, visible, facts, captions } = photoOf(op, image, LONGEST_SIDE);

  return {
    outline: {
      facts,
      source,
      controls: [
        { name: 'gain', label: 'Tone-map gain', min: 0.1, max: 30, step: 0.1, value: 4 },
        { name: 'shadows', label: 'Mask shadows below', min: 0, max: 255, value: 4 },
        { name: 'highlights', label: 'Mask highlights above', min: 0, max: 255, value: 235 },
      ],
    },
    inputs: ({ gain, shadows, highlights }) => ({
      rgba,
      gain: op.tensor(gain),
      shadows: op.tensor(shadows),
      highlights: op.tensor(highlights),
    }),
    compute: toneMap,
    caption: ({ selected }, { gain, shadows, highlights }) => ({
      ...captions,
      mark: { pixel: FILL, label: 'Masked shadows and highlights' },
      histogram: {
        label: 'Brightness after the gain',
        ticks: BRIGHTNESS_TICKS,
        between: [toned(shadows, gain), toned(highlights, gain)],
      },
      readouts: {
        'Pixels selected': formatCount(selected.size),
        'Share of the image': `${formatNumber((100 * selected.size) / (visible || 1))}%`,
        ...(visible < rgba.size && { 'Clear, so left out': formatCount(rgba.size - visible) }),
      },
    }),
  };
}
