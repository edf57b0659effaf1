import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatCount } from '../shared/format.ts';
import { type Contender, CONTENDERS, formatSize, type Results, SIZES } from './results.ts';

const ORDER = Object.keys(CONTENDERS) as Contender[];

/** Draws speed against size in `container`. Returns the function that gives it new results. */
export function makeChart(container: HTMLElement): (results: Results) => void {
  const style = getComputedStyle(container);
  // As functions, so that a redraw follows the colour scheme.
  const colour = (name: string) => () => style.getPropertyValue(`--${name}`);
  const font = `12px ${style.fontFamily}`;
  const axis = {
    font,
    stroke: colour('muted'),
    grid: { stroke: colour('line'), width: 1 },
    ticks: { show: false },
  };
  const sizeOf = () => ({ width: container.clientWidth, height: container.clientHeight });

  const chart = new uPlot(
    {
      ...sizeOf(),
      padding: [12, 20, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: [0, SIZES.length - 1] },
        y: { range: (_, __, max) => [0, 1.08 * (max ?? 1000)] },
      },
      axes: [
        {
          ...axis,
          label: 'Elements',
          labelFont: font,
          size: 30,
          splits: () => [...SIZES.keys()],
          values: () => SIZES.map(formatSize),
        },
        { ...axis, size: 58, space: 50, values: (_, ticks) => ticks.map(formatCount) },
      ],
      series: [
        {},
        ...ORDER.map((contender) => ({
          stroke: colour(contender),
          width: 2.5,
          dash: contender === 'loop' ? [6, 5] : undefined,
          points: { show: true, size: 7, fill: colour(contender) },
        })),
      ],
    },
    undefined,
    container,
  );
  new ResizeObserver(() => container.clientWidth && chart.setSize(sizeOf())).observe(container);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => chart.redraw());

  return (results) => {
    const speeds = ORDER.map((contender) =>
      SIZES.map((size, i) => {
        const milliseconds = results.get(contender)?.[i];
        return milliseconds ? size / milliseconds / 1e3 : null;
      }),
    );
    chart.setData([[...SIZES.keys()], ...speeds]);
  };
}
