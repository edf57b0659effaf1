// Draws a frame's picture, with its axes and its key.
import { find, h, sized } from '../shared/dom.ts';
import { STOPS } from './palette.ts';
import type { Frame } from './player.ts';
import type { Axis, Room } from './scene.ts';

const cssColour = (channels: number[]) => `rgb(${channels.join(' ')})`;

/** Fills the `.ticks` and the `.label` within `element`, or hides it. */
export function drawAxis(element: HTMLElement, axis?: Axis): void {
  element.hidden = !axis;
  const ticks = axis?.ticks.map(({ at, text }) => sized(h('i', {}, h('span', {}, text)), { at }));
  find(element, '.ticks').replaceChildren(...(ticks ?? []));
  find(element, '.label').textContent = axis?.label ?? '';
}

function drawKey(figure: HTMLElement, { scale, mark }: Frame): void {
  drawAxis(find(figure, '#scale'), scale);
  find(figure, '.ramp').style.background = `linear-gradient(to right, ${STOPS.map(cssColour)})`;
  find(figure, '#mark').hidden = !mark;
  if (!mark) return;
  const channels = [0, 8, 16].map((bits) => (mark.pixel >> bits) & 0xff);
  find(figure, '#mark i').style.background = cssColour(channels);
  find(figure, '#mark span').textContent = mark.label;
}

export function drawPicture(figure: HTMLElement, frame: Frame): void {
  const { pixels, width, height, aspect, axes, verdict = '' } = frame;
  const canvas = find<HTMLCanvasElement>(figure, 'canvas');
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext('2d')!.putImageData(new ImageData(pixels, width, height), 0, 0);

  figure.classList.toggle('chart', axes !== undefined);
  const plot = sized(find(figure, '.plot'), { aspect: aspect ?? 0 });
  plot.classList.toggle('stretched', aspect === undefined);
  drawAxis(find(figure, '.across'), axes?.across);
  drawAxis(find(figure, '.side'), axes?.side);
  find(figure, '#verdict').textContent = verdict;
  drawKey(figure, frame);
}

/** It is the same whatever is on show, so a scene can be sized before it is drawn. */
export function roomIn(figure: HTMLElement): Room {
  const { width, height } = find(figure, '.room').getBoundingClientRect();
  return { width: Math.floor(width) || 1, height: Math.floor(height) || 1 };
}
