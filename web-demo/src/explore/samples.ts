// Generated stand-ins for the visitor's files.
import type { Runtime } from 'oplane';
import { archiveOf } from './archive.ts';
import type { Content } from './content.ts';

const TURN = 2 * Math.PI;

/** Evenly scattered over [0, 1), and always the same. */
const scatter = (n: number) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;

/** Between -1 and 1, as rough as a mountain ridge. */
function ridge(x: number, seed: number): number {
  let height = 0;
  for (let octave = 1; octave <= 64; octave *= 2) {
    const position = x * octave + seed * 97;
    const [left, right] = [scatter(Math.floor(position)), scatter(Math.floor(position) + 1)];
    height += (left + (right - left) * (position % 1) - 0.5) / octave;
  }
  return height;
}

/** Mountains over a lake, underexposed so that tone-mapping has something to find. */
function image(): Content {
  const [width, height, shore] = [960, 540, 390];
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  const paint = (gradient: CanvasGradient, colours: string[]) => {
    colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
    context.fillStyle = gradient;
  };
  const downwards = (top: number, bottom: number) =>
    context.createLinearGradient(0, top, 0, bottom);

  paint(downwards(0, 300), ['#040718', '#0c1338', '#38204c', '#b0502c']);
  context.fillRect(0, 0, width, height);
  for (let star = 1; star < 160; star++) {
    context.fillStyle = `rgb(255 255 255 / ${scatter(star + 0.3) * 0.4})`;
    context.fillRect(scatter(star) * width, scatter(star + 0.7) ** 2 * 170, 1.5, 1.5);
  }
  paint(context.createRadialGradient(620, 205, 0, 620, 205, 300), [
    '#ff9a4070',
    '#ff6a4018',
    '#f640',
  ]);
  context.fillRect(0, 0, width, height);
  paint(context.createRadialGradient(620, 205, 26, 620, 205, 74), [
    '#fffbea',
    '#ffc46060',
    '#f940',
  ]);
  context.fillRect(0, 0, width, height);

  ['#44224a', '#261840', '#110f2c', '#050818'].forEach((colour, layer) => {
    const top = 250 + 38 * layer;
    context.beginPath();
    context.moveTo(0, shore);
    for (let x = 0; x <= width; x += 2) {
      context.lineTo(x, top + (80 - 12 * layer) * ridge(x / 230, layer + 1));
    }
    context.lineTo(width, shore);
    paint(downwards(top - 30, top + 110), [
      colour,
      ['#883c3c', '#50284a', '#281c40', '#0c0e26'][layer],
    ]);
    context.fill();
  });

  const land = canvas.transferToImageBitmap();
  context.drawImage(land, 0, 0);
  for (let depth = 0; depth < height - shore; depth++) {
    const ripple = (scatter(depth) - 0.5) * depth * 0.2;
    context.drawImage(
      land,
      20 + ripple,
      shore - 1 - depth * 1.7,
      width - 40,
      1,
      0,
      shore + depth,
      width,
      1,
    );
  }
  paint(downwards(shore, height), ['#02061820', '#02061880']);
  context.fillRect(0, shore, width, height);
  return { image: canvas.transferToImageBitmap() };
}

/** A plucked melody with vibrato, a whistle that rises and falls, and a little hiss. */
function audio(): Content {
  const [sampleRate, duration, beat] = [16000, 6, 0.5];
  const semitones = [0, 3, 7, 12, 10, 7, 5, 8, 12, 15, 14, 7];
  const samples = Float32Array.from({ length: sampleRate * duration }, (_, i) => {
    const [time, age] = [i / sampleRate, (i / sampleRate) % beat];
    const pitch = 262 * 2 ** (semitones[Math.floor(time / beat)] / 12);
    const phase = TURN * pitch * (age + 6e-4 * age * Math.sin(TURN * 7 * age));
    const envelope = Math.min(1, age * 300, (beat - age) * 100);
    let sample = 0.03 * Math.sin(TURN * (5600 * time - 500 * Math.cos(3 * time)));
    for (let k = 1; k <= 10; k++) {
      sample += (0.3 / k ** 1.5) * envelope * Math.exp(-age * (2 + k)) * Math.sin(k * phase);
    }
    return sample + 2e-3 * (scatter(i) - 0.5);
  });
  return { audio: { samples, channels: 1, sampleRate } };
}

/** Waves from two sources over time, and a matrix of random weights. */
function array(op: Runtime): Content {
  const along = (dim: number, end: number, steps: number) =>
    op.linspace(-end, end, steps).reshape([1, 1, 1].with(dim, steps));
  const waves = op.scope(() => {
    const [time, y, x] = [along(0, Math.PI, 32), along(1, 27, 270), along(2, 48, 480)];
    const [left, right] = [-14, 14].map((source) => {
      const distance = x.sub(source).hypot(y);
      return distance.mul(1.3).sub(time).sin().div(distance.add(12).sqrt());
    });
    return left.add(right);
  });
  const weights = op.randn([8, 72, 128], { seed: 1, dtype: 'bfloat16' });
  return { archive: archiveOf({ waves, weights }) };
}

export const SAMPLES = { image, audio, array };
export type Sample = keyof typeof SAMPLES;
