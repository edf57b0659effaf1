import { h } from '../shared/dom.ts';
import type { Control, Menu, Slider } from './scene.ts';

function sliderOf({ name, label, min, max, step = 1, value, unit = '' }: Slider): HTMLElement {
  const range = { min: String(min), max: String(max), step: String(step), value: String(value) };
  const input = h('input', { type: 'range', name, ariaLabel: label, ...range });
  const shown = h('span');
  const showValue = () => (shown.textContent = input.ariaValueText = input.value + unit);
  input.addEventListener('input', showValue);
  showValue();
  return h('label.slider', {}, label, shown, input);
}

function menuOf({ name, label, options, value }: Menu): HTMLElement {
  const items = options.map((text, i) => new Option(text, String(i), false, i === value));
  return h('label.field', {}, label, h('select', { name, ariaLabel: label }, ...items));
}

/** An element whose `input` events come from a field with the control's name and a numeric value. */
export const controlOf = (control: Control): HTMLElement =>
  'options' in control ? menuOf(control) : sliderOf(control);
