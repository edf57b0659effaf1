// Round numbers for an axis, with as many digits as tell them apart.

export interface Tick {
  /** The fraction of the way along the axis. */
  at: number;
  text: string;
}

export interface TickOptions {
  /** The most ticks that there is room for. */
  most?: number;
  /** The least distance between two, such as 1 for indices. */
  finest?: number;
}

// Long labels need more room, so there are fewer of them.
const CHARACTERS_PER_TICK = 6;

const magnitudeOf = (value: number) => Math.floor(Math.log10(Math.abs(value)));

/** To three significant digits, or to as many more as show a difference of `resolution`. */
export function formatFinely(value: number, resolution: number): string {
  if (value === 0 || !Number.isFinite(value)) return String(value);
  const needed = magnitudeOf(value) - magnitudeOf(resolution) + 1;
  const rounded = Number(value.toPrecision(Math.min(17, Math.max(3, needed))));
  const isExtreme = magnitudeOf(value) < -4 || (magnitudeOf(value) >= 6 && resolution >= 1e4);
  return isExtreme ? rounded.toExponential() : String(rounded);
}

/** The multiples of 1, 2 or 5 times a power of ten that lie from `from` up to `to`. */
export function roundTicks(from: number, to: number, options: TickOptions = {}): Tick[] {
  const { most = 6, finest = 0 } = options;
  const span = to - from;
  // Closer ticks than this would round to the same number.
  const precision = Math.max(Math.abs(from), Math.abs(to)) * 1e-15;
  const least = Math.max(span / most, finest, precision, Number.MIN_VALUE);
  const steps = [1, 2, 5, 10, 20, 50]
    .map((multiple) => Number(`${multiple}e${magnitudeOf(least)}`))
    .filter((step) => step >= least);

  for (const step of span > 0 ? steps : []) {
    const first = Math.ceil(from / step - 1e-6);
    const ticks = Array.from({ length: Math.floor(to / step + 1e-6) - first + 1 }, (_, i) => {
      const value = (first + i) * step;
      return { at: (value - from) / span, text: formatFinely(value, step) };
    });
    const { length } = ticks.map(({ text }) => text).join('');
    if (length > 0 && length <= most * CHARACTERS_PER_TICK && ticks.length <= most) return ticks;
  }
  return [{ at: 0, text: formatFinely(from, span > 0 ? span : from * 1e-6) }];
}
