import type { Runtime, Tensor } from 'oplane';
import { formatCount, formatNumber, formatShape } from '../shared/format.ts';
import { heatMap, realOf, strideFor } from './plans/heat-map.ts';
import source from './plans/heat-map.ts?raw';
import { type Scene, type Settings, ticksBetween } from './scene.ts';

// A dimension this short is more likely to hold colours or coordinates than a side of a picture.
const MOST_CHANNELS = 4;

/** The dimensions that the slice picker moves along: all but the two that are drawn. */
function pickedDims(shape: readonly number[]): number[] {
  const dims = [...shape.keys()];
  const long = dims.filter((dim) => shape[dim] > MOST_CHANNELS);
  const drawn = (long.length >= 2 ? long : dims).slice(-2);
  return dims.filter((dim) => !drawn.includes(dim));
}

function finiteRange(op: Runtime, tensor: Tensor): [number, number] {
  const bounds = (x: Tensor) => {
    const values = realOf(x);
    const finite = values.isfinite();
    return [values.where(finite, Infinity).amin(), values.where(finite, -Infinity).amax()];
  };
  const [min, max] = op.scope(() => {
    const results = op.plan(bounds, [tensor]).run();
    return results.map((bound) => bound.item() as number);
  });
  return min <= max ? [min, max] : [0, 0];
}

export function arrayScene(op: Runtime, tensor: Tensor, palette: Tensor): Scene {
  const { shape, dtype } = tensor;
  if (tensor.size === 0) throw new Error(`its shape is ${formatShape(shape)}, so it has no values`);
  const [min, max] = finiteRange(op, tensor);
  const picked = pickedDims(shape);
  const [rows, columns] = [1, 1, ...shape.filter((_, dim) => !picked.includes(dim))].slice(-2);

  const positionIn = (settings: Settings, dim: number) => settings[`dim${dim}`] ?? 0;
  const subscripts = (settings: Settings) =>
    shape.map((_, dim) => (picked.includes(dim) ? positionIn(settings, dim) : ':')).join(', ');
  const valueAt = (percent: number) => formatNumber(min + ((max - min) * percent) / 100);

  const facts = [`${dtype} ${formatShape(shape)}`];
  if (dtype.startsWith('complex')) facts.push('as magnitudes');
  const strides = [rows, columns].map(strideFor);
  if (strides.some((stride) => stride > 1)) facts.push(`drawn in steps of ${formatShape(strides)}`);

  const pickers = picked
    .filter((dim) => shape[dim] > 1)
    .map((dim) => ({
      name: `dim${dim}`,
      label: `Slice of dimension ${dim}`,
      min: 0,
      max: shape[dim] - 1,
      value: Math.floor(shape[dim] / 2),
    }));

  return {
    outline: {
      facts: facts.join(', '),
      source,
      fit: Math.max(rows / columns, columns / rows) > 4 ? 'stretched' : 'cells',
      sliders: [
        ...pickers,
        { name: 'low', label: 'Darkest at', min: 0, max: 100, step: 0.5, value: 0, unit: '%' },
        { name: 'high', label: 'Lightest at', min: 0, max: 100, step: 0.5, value: 100, unit: '%' },
      ],
      histogram: { title: 'Values in the slice', ticks: ticksBetween(min, max, formatNumber) },
    },
    input: (settings) =>
      picked
        .reduceRight((view, dim) => view.select(dim, positionIn(settings, dim)), tensor)
        .expand([rows, columns]),
    compute: (slice, knobs) => heatMap(slice, min, max, palette, knobs),
    caption({ finite, sum }, settings) {
      const count = Number(finite.item());
      return {
        between: [settings.low / 100, settings.high / 100],
        readouts: {
          Slice: `[${subscripts(settings)}]`,
          Colours: `${valueAt(settings.low)} to ${valueAt(settings.high)}`,
          Mean: formatNumber((sum.item() as number) / count),
          ...(count < rows * columns && { 'Not finite': formatCount(rows * columns - count) }),
        },
      };
    },
  };
}
