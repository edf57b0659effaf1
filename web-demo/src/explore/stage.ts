// Draws a scene's outline and its frames.
import type { Step } from 'oplane';
import { find, h, sized } from '../shared/dom.ts';
import { ENGINE_NAMES, formatNumber, formatTime } from '../shared/format.ts';
import { controlOf } from './controls.ts';
import { drawAxis, drawPicture } from './picture.ts';
import type { Frame } from './player.ts';
import type { Outline } from './scene.ts';

export function drawOutline(stage: HTMLElement, { facts, controls, source }: Outline): void {
  find(stage, '#scene-facts').textContent = facts;
  find(stage, '#sliders').replaceChildren(...controls.map(controlOf));
  find(stage, '#scene-source').textContent = source.replace(/^import .*\n/gm, '').trim();
}

function stepOf({ ops, engine }: Step): HTMLElement {
  const title = `${ENGINE_NAMES[engine]}: ${ops.join(' + ')}`;
  const label = ops.length > 2 ? `${ops.length} operators fused` : [...new Set(ops)].join(' + ');
  return h(`li.tag.${engine}`, { title }, label || 'copy');
}

/** Heights are square roots, so that one full bin does not flatten the rest. */
function barsOf({ bars, histogram: { between: [from, to] = [0, 1] } }: Frame): HTMLElement[] {
  const most = Math.max(...bars);
  return bars.map((value, bin) => {
    const middle = (bin + 0.5) / bars.length;
    const className = middle < from || middle > to ? 'outside' : '';
    const title = String(Math.round(value));
    return sized(h('i', { className, title }), { size: Math.sqrt(value / most) });
  });
}

export function drawFrame(stage: HTMLElement, frame: Frame): void {
  const { width, height, milliseconds } = frame;
  drawPicture(find(stage, 'figure'), frame);

  // Browsers round the clock to as much as a millisecond.
  const rate = `, ${formatNumber((width * height) / milliseconds / 1e3)} megapixels/s`;
  find(stage, '#frame-time').textContent = milliseconds ? formatTime(milliseconds) : '< 1 ms';
  find(stage, '#frame-rate').textContent = `per frame${milliseconds ? rate : ''}`;
  find(stage, '#histogram').replaceChildren(...barsOf(frame));
  drawAxis(find(stage, '#distribution'), frame.bars.some(Boolean) ? frame.histogram : undefined);
  find(stage, '#scene-steps').replaceChildren(...frame.steps.map(stepOf));
  find(stage, '#readouts').replaceChildren(
    ...Object.entries(frame.readouts).flatMap(([term, text]) => [
      h('dt', {}, term),
      h('dd', {}, text),
    ]),
  );
}
