import type { Runtime, Tensor } from 'oplane';
import { formatCount, formatShape } from '../../shared/format.ts';
import { formatFinely, roundTicks } from '../../shared/ticks.ts';
import { type Limits, limitsOf, type Range } from '../limits.ts';
import { makePalette, NAN_MARK } from '../palette.ts';
import { heatMap, type Inputs } from '../plans/heat-map.ts';
import source from '../plans/heat-map.ts?raw';
import {
  type Captions,
  type Control,
  type Room,
  type Scene,
  type Settings,
  ticksWithin,
} from '../scene.ts';
import { type Survey, survey } from '../survey.ts';

// A dimension this short is more likely to hold colours or coordinates than a side of a picture.
const MOST_CHANNELS = 4;
// A slice that is longer than this for its width is stretched to fill the room.
const NARROWEST = 4;

/** The last two of those that are longer than channels are, or failing that, longer than 1. */
function drawnDims(shape: readonly number[]): number[] {
  const merit = (dim: number) => Number(shape[dim] > MOST_CHANNELS) + Number(shape[dim] > 1);
  const best = [...shape.keys()].sort((a, b) => merit(a) - merit(b)).slice(-2);
  return best.sort((a, b) => a - b);
}

const fit = ({ width, height }: Room, aspect: number): Room => ({
  width: Math.min(width, height * aspect),
  height: Math.min(height, width / aspect),
});

/** Indices, with the first row at the top. */
function axesOf(shape: readonly number[], drawn: number[], size: Room): Captions['axes'] {
  const most = ticksWithin(size);
  const axisOf = (noun: string, dim: number | undefined, most: number) => {
    if (dim === undefined) return { label: '', ticks: [] };
    const label = shape.length > 2 ? `${noun} (dimension ${dim})` : noun;
    return { label, ticks: roundTicks(-0.5, shape[dim] - 0.5, { most, finest: 1 }) };
  };
  const { label, ticks } = axisOf('Row', drawn.at(-2), most.side);
  return {
    across: axisOf(shape.length === 1 ? 'Index' : 'Column', drawn.at(-1), most.across),
    side: { label, ticks: ticks.map(({ at, text }) => ({ at: 1 - at, text })) },
  };
}

/** With the digits that place it in a range. If that is one point, with seven or all whole ones. */
const formatWithin = (value: number, [min, max]: Range) =>
  formatFinely(value, (max - min) / 100 || (Number.isSafeInteger(value) ? 1 : value * 1e-6));

const formatRange = (range: Range) =>
  [...new Set(range.map((value) => formatWithin(value, range)))].join(' to ');

function controlsOf(shape: readonly number[], picked: number[], limits?: Limits): Control[] {
  const percent = { min: 0, max: 100, step: 0.5, unit: '%' };
  const spans = ['All but outliers', 'All values'];
  return [
    ...picked
      .filter((dim) => shape[dim] > 1)
      .map((dim) => ({
        name: `dim${dim}`,
        label: `Slice of dimension ${dim}`,
        min: 0,
        max: shape[dim] - 1,
        value: Math.floor(shape[dim] / 2),
      })),
    ...(limits?.typical ? [{ name: 'span', label: 'Range', options: spans, value: 0 }] : []),
    { name: 'low', label: 'Darkest at', ...percent, value: 0 },
    { name: 'high', label: 'Lightest at', ...percent, value: 100 },
  ];
}

const hidesOutliers = ({ span }: Settings) => span === 0;

/** Where the colours start and end, as fractions of the range. Crossed sliders give a threshold. */
const colouredPart = ({ low, high }: Settings): Range => [low / 100, Math.max(low, high) / 100];

/** Words for a slice that has no finite value, or a tensor that has only one. */
function verdictOf({ nans, infinities }: Survey, size: number, limits?: Limits) {
  if (nans === size) return 'Every value is NaN';
  if (!limits || nans + infinities === size) return 'No value is finite';
  const [min, max] = limits.all;
  const which = nans + infinities > 0 ? 'finite value' : 'value';
  // Large integers that differ may be one float64.
  const about = Math.abs(min) > Number.MAX_SAFE_INTEGER ? 'about ' : '';
  return min === max ? `Every ${which} is ${about}${formatRange(limits.all)}` : undefined;
}

/** Takes over `stored`, which has values and fills its storage. */
export function arrayScene(op: Runtime, stored: Tensor): Scene<Inputs> {
  const { shape, dtype } = stored;
  const isComplex = dtype.startsWith('complex');
  const tensor = isComplex ? stored.abs() : stored;
  if (isComplex) stored.dispose();
  const [limits, palette] = [limitsOf(op, tensor), makePalette(op)];

  const drawn = drawnDims(shape);
  const picked = [...shape.keys()].filter((dim) => !drawn.includes(dim));
  const [rows, columns] = [1, 1, ...drawn.map((dim) => shape[dim])].slice(-2);
  const aspect = Math.max(rows / columns, columns / rows) > NARROWEST ? undefined : columns / rows;

  const positionIn = (settings: Settings, dim: number) => settings[`dim${dim}`] ?? 0;
  const subscripts = (settings: Settings) =>
    shape.map((_, dim) => (picked.includes(dim) ? positionIn(settings, dim) : ':')).join(', ');
  const rangeOf = (settings: Settings): Range =>
    (hidesOutliers(settings) ? limits?.typical : limits?.all) ?? [0, 0];

  function stepsIn({ width, height }: Room): number[] {
    const steps = [Math.ceil(rows / height), Math.ceil(columns / width)];
    return aspect ? steps.fill(Math.max(...steps)) : steps;
  }

  // It reads the whole slice, so it is kept while only the colours change.
  let last: (Survey & { key: string }) | undefined;
  function surveyOf(settings: Settings, room: Room): Survey {
    const key = `${subscripts(settings)} ${stepsIn(room)} ${hidesOutliers(settings)}`;
    if (last?.key === key) return last;
    const slice = picked
      .reduceRight((view, dim) => view.select(dim, positionIn(settings, dim)), tensor)
      .expand([rows, columns]);
    const found = survey(op, slice, stepsIn(room), hidesOutliers(settings) ? undefined : limits);
    const next = { key, ...found };
    op.keep(next.cells);
    last?.cells.dispose();
    return (last = next);
  }

  return {
    outline: {
      facts: `${dtype} ${formatShape(shape)}${isComplex ? ', as magnitudes' : ''}`,
      source,
      controls: controlsOf(shape, picked, limits),
    },
    inputs(settings, room) {
      const [min, max] = rangeOf(settings);
      const [low, high] = colouredPart(settings);
      const exact = (value: number) => op.tensor(value, { dtype: 'float64' });
      return {
        cells: surveyOf(settings, room).cells,
        min: exact(min),
        span: exact(max - min || 1),
        low: exact(low),
        high: exact(high),
      };
    },
    compute: (inputs) => heatMap(inputs, palette),
    caption(_, settings, room) {
      const found = surveyOf(settings, room);
      const { nans, infinities, mean } = found;
      const [min, max] = rangeOf(settings);
      const between = colouredPart(settings);
      const [low, high] = between.map((part) => min + (max - min) * part);
      const finest = /int|bool/.test(dtype) && high - low >= 1 ? 1 : 0;
      const steps = stepsIn(room);

      return {
        aspect,
        axes: axesOf(shape, drawn, aspect ? fit(room, aspect) : room),
        scale: limits && {
          label: isComplex ? 'Magnitude' : 'Value',
          ticks: roundTicks(low, high, { finest }),
        },
        mark: nans > 0 ? NAN_MARK : undefined,
        verdict: verdictOf(found, rows * columns, limits),
        histogram: {
          label: 'Values drawn',
          ticks: roundTicks(min, max, { finest }),
          between,
        },
        readouts: {
          ...(picked.length > 0 && { Slice: `[${subscripts(settings)}]` }),
          ...(Math.max(...steps) > 1 && { 'Drawn in steps of': formatShape(steps) }),
          ...(limits && { Colours: formatRange([low, high]) }),
          ...(limits?.typical && { 'With outliers': formatRange(limits.all) }),
          ...(Number.isFinite(mean) && { Mean: formatWithin(mean, [min, max]) }),
          ...(nans > 0 && { NaN: formatCount(nans) }),
          ...(infinities > 0 && { Infinite: formatCount(infinities) }),
        },
      };
    },
  };
}
