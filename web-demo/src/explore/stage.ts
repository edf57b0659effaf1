// Draws a scene's outline and its frames.
import type { Step } from 'oplane';
import { find, h, sized } from '../shared/dom.ts';
import { ENGINE_NAMES, formatNumber, formatTime } from '../shared/format.ts';
import type { Frame, Player, Settings, Slider } from './scene.ts';

const labelsOf = (ticks: string[] = []) => ticks.map((tick) => h('span', {}, tick));

function sliderOf({ name, label, min, max, step = 1, value, unit = '' }: Slider): HTMLElement {
  const range = { min: String(min), max: String(max), step: String(step), value: String(value) };
  const input = h('input', { type: 'range', name, ariaLabel: label, ...range });
  const shown = h('span');
  const showValue = () => (shown.textContent = input.ariaValueText = input.value + unit);
  input.addEventListener('input', showValue);
  showValue();
  return h('label.slider', {}, label, shown, input);
}

function stepOf({ ops, engine }: Step): HTMLElement {
  const title = `${ENGINE_NAMES[engine]}: ${ops.join(' + ')}`;
  const names = [...new Set(ops)].join(' + ') || 'copy';
  const label = ops.length > 2 ? `${ops.length} operators fused` : names;
  return h(`li.tag.${engine}`, { title }, label);
}

export function drawOutline(stage: HTMLElement, outline: Player['outline']): void {
  const { facts, fit, sliders, histogram, source } = outline;
  stage.classList.remove('stale');
  find(stage, '#scene-facts').textContent = facts;
  find(stage, 'canvas').className = fit;
  find(stage, '#sliders').replaceChildren(...sliders.map(sliderOf));
  find(stage, '#histogram-title').textContent = histogram.title;
  find(stage, '#histogram-axis').replaceChildren(...labelsOf(histogram.ticks));
  find(stage, '#scene-steps').replaceChildren(...outline.steps.map(stepOf));
  find(stage, '#scene-source').textContent = source.replace(/^import .*\n/gm, '').trim();
}

export function readSliders(stage: HTMLElement): Settings {
  const inputs = [...stage.querySelectorAll<HTMLInputElement>('#sliders input')];
  return Object.fromEntries(inputs.map((input) => [input.name, input.valueAsNumber]));
}

/** Heights are square roots, so that one full bin does not flatten the rest. */
function barsOf({ histogram, between: [from, to] }: Frame): HTMLElement[] {
  const most = Math.max(...histogram);
  return histogram.map((count, bin) => {
    const middle = (bin + 0.5) / histogram.length;
    const className = middle < from || middle > to ? 'outside' : '';
    return sized(h('i', { className, title: String(count) }), { size: Math.sqrt(count / most) });
  });
}

export function drawFrame(stage: HTMLElement, frame: Frame): void {
  const { pixels, width, height, milliseconds, ticks } = frame;
  const canvas = find<HTMLCanvasElement>(stage, 'canvas');
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext('2d')!.putImageData(new ImageData(pixels, width, height), 0, 0);
  find(stage, '.axis.across').replaceChildren(...labelsOf(ticks?.across));
  find(stage, '.axis.up').replaceChildren(...labelsOf(ticks?.up));

  // Browsers round the clock to as much as a millisecond.
  const rate = `, ${formatNumber((width * height) / milliseconds / 1e3)} megapixels/s`;
  find(stage, '#frame-time').textContent = milliseconds ? formatTime(milliseconds) : '< 1 ms';
  find(stage, '#frame-rate').textContent = `per frame${milliseconds ? rate : ''}`;
  find(stage, '#histogram').replaceChildren(...barsOf(frame));
  find(stage, '#readouts').replaceChildren(
    ...Object.entries(frame.readouts).flatMap(([term, text]) => [
      h('dt', {}, term),
      h('dd', {}, text),
    ]),
  );
}
