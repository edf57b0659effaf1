import type { Runtime, Tensor } from 'oplane';
import { formatCount, formatShape } from '../../shared/format.ts';
import { BRIGHTNESS_TICKS, photoOf, planesOf } from '../photo.ts';
import { filter, type Inputs } from '../plans/filter.ts';
import source from '../plans/filter.ts?raw';
import type { Scene } from '../scene.ts';

// The largest kernel then still follows a slider.
const LONGEST_SIDE = 1280;
const WIDEST = 15;
const MARGIN = (WIDEST - 1) / 2;

/** Square kernels that give the pixel itself, the mean around it, and the slope to its lower right. */
type Basis = Record<'identity' | 'blur' | 'slope', Tensor>;

interface Filter {
  label: string;
  /** `strength` is from 0 to 1. */
  kernel(basis: Basis, strength: number): Tensor;
  bias: number;
}

const FILTERS: Filter[] = [
  { label: 'Edges', kernel: ({ identity, blur }, s) => identity.sub(blur).mul(60 * s), bias: 0 },
  { label: 'Emboss', kernel: ({ slope }, s) => slope.mul(12 * s), bias: 128 },
  { label: 'Sharpen', kernel: ({ identity, blur }, s) => identity.lerp(blur, -6 * s), bias: 0 },
  { label: 'Blur', kernel: ({ identity, blur }, s) => identity.lerp(blur, s), bias: 0 },
];

function basisOf(op: Runtime, size: number): Basis {
  // In standard deviations from the centre.
  const x = op
    .arange(size)
    .sub(Math.floor(size / 2))
    .div(size / 4);
  const y = x.unsqueeze(1);
  const distance = x.hypot(y);
  const bell = distance.square().div(-2).exp();
  const blur = bell.div(bell.sum());
  return { identity: distance.eq(0).to('float32'), blur, slope: blur.mul(x.add(y)) };
}

export function filtersScene(op: Runtime, image: ImageBitmap): Scene<Inputs> {
  const photo = photoOf(op, image, LONGEST_SIDE);
  const padded = op.scope(() =>
    planesOf(op, photo).pad([MARGIN, MARGIN, MARGIN, MARGIN], { mode: 'replicate' }),
  );

  function paddedFor(size: number): Tensor {
    const spare = (WIDEST - size) / 2;
    const crop = (x: Tensor, dim: number) => x.slice(dim, spare, x.shape[dim] - spare);
    return crop(crop(padded, 1), 2);
  }

  return {
    outline: {
      facts: photo.facts,
      source,
      controls: [
        { name: 'filter', label: 'Filter', options: FILTERS.map(({ label }) => label), value: 0 },
        { name: 'size', label: 'Kernel size', min: 3, max: WIDEST, step: 2, value: 7, unit: ' px' },
        { name: 'strength', label: 'Strength', min: 0, max: 100, value: 70, unit: '%' },
      ],
    },
    inputs: ({ filter, size, strength }) => ({
      rgba: photo.rgba,
      padded: paddedFor(size),
      kernel: FILTERS[filter].kernel(basisOf(op, size), strength / 100),
      bias: op.tensor(FILTERS[filter].bias),
    }),
    compute: filter,
    caption: (_, { size }) => ({
      ...photo.captions,
      histogram: { label: 'Brightness after the filter', ticks: BRIGHTNESS_TICKS },
      readouts: {
        Weights: formatShape([3, 1, size, size]),
        'Multiply-adds': formatCount(3 * photo.rgba.size * size * size),
      },
    }),
  };
}
