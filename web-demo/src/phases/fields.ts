// The controls of an argument, made from its parameter's declaration.
import type { ParameterInfo } from 'oplane';
import { h, optionsOf } from '../shared/dom.ts';
import { isTensor, LAYOUTS, splitTensor } from './setup.ts';

type Change = (text: string) => void;

const [NUMBER, NONE] = ['number', 'none'];

/** Options that include `chosen` even if it is not `known`, as one from the address may not be. */
export const optionsWith = (known: readonly string[], chosen: string) =>
  optionsOf(known.includes(chosen) ? known : [chosen, ...known], chosen);

const textField = (properties: Partial<HTMLInputElement>) =>
  h('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: false, ...properties });

/** A dtype, a shape and a layout; or a JavaScript number; or, if it is optional, nothing. */
function tensorFields(parameter: ParameterInfo, text: string, dtypes: string[], change: Change) {
  const { name, type, optional } = parameter;
  const {
    dtype,
    sizes,
    layout: chosenLayout,
  } = splitTensor(text) ?? {
    dtype: text || !optional ? NUMBER : NONE,
    sizes: '256,256',
    layout: LAYOUTS[0],
  };
  const kinds = [...(optional ? [NONE] : []), ...dtypes];
  if (type === 'Tensor' && name !== 'input') kinds.push(NUMBER);

  const kind = h('select', { ariaLabel: `${name} dtype` }, ...optionsWith(kinds, dtype));
  const shape = textField({ ariaLabel: `${name} shape`, value: sizes, placeholder: 'rank 0' });
  const layout = h(
    'select',
    { ariaLabel: `${name} layout` },
    ...optionsWith(LAYOUTS, chosenLayout),
  );
  const number = textField({ ariaLabel: `${name} value`, value: dtype === NUMBER ? text : '2' });
  const reveal = () => {
    number.hidden = kind.value !== NUMBER;
    shape.hidden = layout.hidden = [NUMBER, NONE].includes(kind.value);
  };
  const oninput = () => {
    reveal();
    if (shape.hidden) change(number.hidden ? '' : number.value);
    else change(`${kind.value}:${shape.value}:${layout.value}`);
  };
  reveal();
  const fields = h('div', { oninput }, kind, shape, layout, number);
  return h('div.argument.tensor', {}, h('span', {}, name), fields);
}

function choicesFor({ type }: ParameterInfo, dtypes: string[]): string[] | undefined {
  if (type === 'Bool') return ['false', 'true'];
  if (type === 'DType') return dtypes;
  return type.startsWith("'") ? type.match(/[\w-]+/g)! : undefined;
}

function valueField(parameter: ParameterInfo, text: string, dtypes: string[], change: Change) {
  const fallback = parameter.optional ? parameter.fallback.replaceAll("'", '') || NONE : '';
  const choices = choicesFor(parameter, dtypes)?.filter((choice) => choice !== fallback);
  const value = choices && text === fallback ? '' : text;
  const field = choices
    ? h('select', {}, ...(value ? optionsWith(choices, value) : optionsOf(choices)))
    : textField({ placeholder: fallback });
  if (choices && fallback) field.prepend(h('option', { value: '' }, fallback));
  field.value = value;
  field.ariaLabel = parameter.name;
  field.oninput = () => change(field.value);
  return h('label.argument', {}, h('span', {}, parameter.name), field);
}

export function argumentField(
  parameter: ParameterInfo,
  text: string,
  dtypes: string[],
  change: Change,
): HTMLElement {
  const field = (isTensor(parameter) ? tensorFields : valueField)(parameter, text, dtypes, change);
  field.dataset.name = parameter.name;
  return field;
}
