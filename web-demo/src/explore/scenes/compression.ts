import type { Runtime } from 'oplane';
import { formatNumber, formatTime } from '../../shared/format.ts';
import { roundTicks } from '../../shared/ticks.ts';
import { photoOf, planesOf } from '../photo.ts';
import { type Inputs, lowRank } from '../plans/low-rank.ts';
import source from '../plans/low-rank.ts?raw';
import type { Scene } from '../scene.ts';

// The decomposition's time grows as the cube of this.
const LONGEST_SIDE = 640;
const HIGHEST_RANK = 100;

export function compressionScene(op: Runtime, image: ImageBitmap): Scene<Inputs> {
  const photo = photoOf(op, image, LONGEST_SIDE);
  const [height, width] = photo.rgba.shape;
  const planes = planesOf(op, photo);
  const start = performance.now();
  const { U, S, Vh } = planes.svd({ fullMatrices: false });
  const decomposing = formatTime(performance.now() - start);
  const ranks = Math.min(height, width, HIGHEST_RANK);

  return {
    outline: {
      facts: photo.facts,
      source,
      controls: [{ name: 'rank', label: 'Rank', min: 1, max: ranks, value: 16 }],
    },
    inputs: ({ rank }) => ({
      rgba: photo.rgba,
      planes,
      U: U.narrow(2, 0, rank),
      S: S.narrow(1, 0, rank),
      Vh: Vh.narrow(1, 0, rank),
    }),
    compute: (inputs) => ({ ...lowRank(inputs), bars: S.narrow(1, 0, ranks).mean({ dim: 0 }) }),
    caption({ squaredError }, { rank }) {
      const kept = (rank * (height + width + 1)) / (height * width);
      const error = Math.sqrt(squaredError.toNumber() / (3 * photo.visible || 1));
      return {
        ...photo.captions,
        histogram: {
          label: 'Singular values, by rank',
          ticks: roundTicks(0.5, ranks + 0.5, { finest: 1 }),
          between: [0, rank / ranks],
        },
        readouts: {
          'Numbers kept': `${formatNumber(100 * kept)}% of the image's`,
          'RMS error': `${error.toFixed(1)} of 255 levels`,
          'One svd took': decomposing,
        },
      };
    },
  };
}
