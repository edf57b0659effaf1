import type { Runtime, Tensor } from 'oplane';
import { formatCount, formatNumber, plural } from '../../shared/format.ts';
import { roundTicks } from '../../shared/ticks.ts';
import { makePalette, NAN_MARK } from '../palette.ts';
import { DECIBELS, type Inputs, spectrogram } from '../plans/spectrogram.ts';
import source from '../plans/spectrogram.ts?raw';
import { Refusal } from '../problems.ts';
import {
  type Axis,
  type Room,
  type Scene,
  type Settings,
  type Slider,
  ticksWithin,
} from '../scene.ts';

export interface Audio {
  /** Channels interleaved. */
  samples: Float32Array;
  channels: number;
  sampleRate: number;
}

const [SHORTEST_WINDOW, LONGEST_WINDOW] = [16, 1024];
// A longer recording is shown a part at a time, so that a frame follows a slider.
const LONGEST_PART = 480 * LONGEST_WINDOW;

/** A power of two, of which the recording holds a few. */
const windowFor = (length: number) =>
  Math.max(SHORTEST_WINDOW, Math.min(LONGEST_WINDOW, 2 ** Math.floor(Math.log2(length / 3))));

/** An axis from 0 or more, in the first of two units if it ends below 1,000 of them. */
function axisOf(name: string, from: number, to: number, units: string[], most: number): Axis {
  const [unit, size] = to < 1000 ? [units[0], 1] : [units[1], 1000];
  return { label: `${name} (${unit})`, ticks: roundTicks(from / size, to / size, { most }) };
}

export function audioScene(op: Runtime, audio: Audio): Scene<Inputs> {
  const { samples, channels, sampleRate } = audio;
  if (samples.length === 0) throw new Refusal('it has no samples. Choose a longer recording');
  if (sampleRate === 0) throw new Refusal('its sample rate is 0. Export it again');
  const total = samples.length / channels;
  const length = Math.min(total, LONGEST_PART);
  const [hann, palette] = [op.hannWindow(windowFor(length)), makePalette(op)];
  // The margins centre a window on the first sample and on the last.
  const mono = op.scope(() => {
    const mean = op.tensor(samples).reshape([-1, channels]).mean({ dim: 1 });
    return mean.pad([hann.size / 2, hann.size / 2]);
  });

  const lastStart = total - length;
  const startOf = ({ start = 0 }: Settings) => Math.min(Math.round(start * sampleRate), lastStart);
  const milliseconds = (count: number) => (1000 * count) / sampleRate;
  const fractionOf = (decibels: number) => 1 - decibels / DECIBELS.min;

  /** A frame for each column, or more if a click could fall between two of the narrowed windows. */
  function framesOf(settings: Settings, { width }: Room): Tensor {
    const reach = hann.size / 2 / Math.sqrt(settings.sharpness);
    const hop = Math.max(1, Math.floor(Math.min(length / width, reach)));
    return mono.narrow(0, startOf(settings), length + hann.size).unfold(0, hann.size, hop);
  }

  const controls: Slider[] = [
    { name: 'sharpness', label: 'Window sharpness', min: 1, max: 60, step: 0.5, value: 2 },
    { name: 'floor', label: 'Floor', ...DECIBELS, value: -85, unit: ' dB' },
    { name: 'ceiling', label: 'Ceiling', ...DECIBELS, value: -15, unit: ' dB' },
  ];
  if (lastStart > 0) {
    const range = { min: 0, max: Math.ceil((10 * lastStart) / sampleRate) / 10, step: 0.1 };
    controls.unshift({ name: 'start', label: 'Start', ...range, value: 0, unit: ' s' });
  }
  const duration =
    total < sampleRate
      ? `${formatNumber(milliseconds(total))} ms`
      : `${Number((total / sampleRate).toFixed(2))} s`;

  return {
    outline: {
      facts: `${duration}, ${formatCount(sampleRate)} Hz, ${plural(channels, 'channel')}`,
      source,
      controls,
    },
    inputs: (settings, room) => ({
      frames: framesOf(settings, room),
      hann,
      sharpness: op.tensor(settings.sharpness),
      floor: op.tensor(settings.floor),
      ceiling: op.tensor(settings.ceiling),
    }),
    compute: (inputs, { width, height }) =>
      spectrogram(inputs, [width, Math.min(height, hann.size / 2 + 1)], palette),
    caption(results, settings, room) {
      const { floor, ceiling } = settings;
      const [peak, hasNan] = [results.peak.toNumber(), results.hasNan.item()];
      const [from, to] = [0, length].map((count) => milliseconds(startOf(settings) + count));
      const most = ticksWithin(room);
      const [count] = framesOf(settings, room).shape;
      return {
        axes: {
          across: axisOf('Time', from, to, ['ms', 's'], most.across),
          side: axisOf('Frequency', 0, sampleRate / 2, ['Hz', 'kHz'], most.side),
        },
        scale: { label: 'Level (dB)', ticks: roundTicks(floor, ceiling) },
        mark: hasNan ? NAN_MARK : undefined,
        verdict: verdictOf(peak, Boolean(hasNan), floor),
        histogram: {
          label: 'Level (dB)',
          ticks: roundTicks(DECIBELS.min, DECIBELS.max, { most: 7 }),
          between: [fractionOf(floor), fractionOf(ceiling)],
        },
        readouts: {
          Transforms: `${formatCount(count)} of ${formatCount(hann.size)} samples`,
          Peak: peak > -Infinity ? `${(Math.round(10 * peak) / 10).toFixed(1)} dB` : 'None',
        },
      };
    },
  };
}

function verdictOf(peak: number, hasNan: boolean, floor: number): string | undefined {
  if (peak === -Infinity) return hasNan ? 'No sound, only NaN' : 'Silence';
  return peak < floor ? 'All of it is quieter than the floor' : undefined;
}
