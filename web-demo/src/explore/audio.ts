import type { Runtime } from 'oplane';
import { formatCount, formatNumber, plural } from '../shared/format.ts';
import { makePalette } from './palette.ts';
import { DECIBELS, FRAMES, spectrogram } from './plans/spectrogram.ts';
import source from './plans/spectrogram.ts?raw';
import { type Scene, type Settings, type Slider, ticksBetween } from './scene.ts';

export interface Audio {
  /** Channels interleaved. */
  samples: Float32Array;
  channels: number;
  sampleRate: number;
}

const WINDOW = 1024;
// Frames overlap by at least half, so a longer recording is shown a part at a time.
const LONGEST_PART = (FRAMES * WINDOW) / 2;

export function audioScene(op: Runtime, { samples, channels, sampleRate }: Audio): Scene {
  if (samples.length === 0) throw new Error('it has no samples');
  if (sampleRate === 0) throw new Error('its sample rate is 0');
  const mono = op.scope(() => op.tensor(samples).reshape([-1, channels]).mean({ dim: 1 }));
  const [hann, palette] = [op.hannWindow(WINDOW), makePalette(op)];

  const length = Math.min(mono.size, LONGEST_PART);
  const lastStart = mono.size - length;
  const startOf = ({ start = 0 }: Settings) => Math.min(Math.round(start * sampleRate), lastStart);
  const seconds = (count: number) => `${Number((count / sampleRate).toFixed(2))} s`;
  const fractionOf = (decibels: number) => 1 - decibels / DECIBELS.min;

  const sliders: Slider[] = [
    { name: 'sharpness', label: 'Window sharpness', min: 1, max: 60, step: 0.5, value: 2 },
    { name: 'floor', label: 'Floor', ...DECIBELS, value: -85, unit: ' dB' },
    { name: 'ceiling', label: 'Ceiling', ...DECIBELS, value: -15, unit: ' dB' },
  ];
  if (lastStart > 0) {
    const max = Math.ceil((10 * lastStart) / sampleRate) / 10;
    sliders.unshift({
      name: 'start',
      label: 'Start',
      min: 0,
      max,
      step: 0.1,
      value: 0,
      unit: ' s',
    });
  }

  return {
    outline: {
      facts: `${seconds(mono.size)}, ${formatCount(sampleRate)} Hz, ${plural(channels, 'channel')}`,
      source,
      fit: 'stretched',
      sliders,
      histogram: { title: 'Level in dB', ticks: ticksBetween(DECIBELS.min, DECIBELS.max, String) },
    },
    input: (settings) => mono.narrow(0, startOf(settings), length),
    compute: (signal, knobs) => spectrogram(signal, hann, palette, knobs),
    caption: ({ pixels, peak }, settings) => ({
      between: [fractionOf(settings.floor), fractionOf(settings.ceiling)],
      ticks: {
        across: ticksBetween(startOf(settings), startOf(settings) + length, seconds),
        up: ticksBetween(0, sampleRate / 2000, (value) => `${formatNumber(value)} kHz`),
      },
      readouts: {
        Transforms: `${pixels.shape[1]} of ${formatCount(WINDOW)} samples`,
        Peak: `${(peak.item() as number).toFixed(1)} dB`,
      },
    }),
  };
}
