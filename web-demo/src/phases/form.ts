// The fields of a call, made from its operator's declaration.
import type { OperatorInfo, ParameterInfo } from 'oplane';
import { h, optionsOf } from '../shared/dom.ts';
import { type Call, type Catalogue, isTensor, LAYOUTS, receiverOf } from './setup.ts';
import { argumentOf } from './suggestions.ts';

type Change = (text: string) => void;

const [NUMBER, NONE] = ['number', 'none'];

export const dtypesIn = (catalogue: Catalogue) => catalogue.get('clone')!.dtypes;

const textField = (properties: Partial<HTMLInputElement>) =>
  h('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: false, ...properties });

/** A dtype, a shape and a layout; or a JavaScript number; or, if it is optional, nothing. */
function tensorFields(parameter: ParameterInfo, text: string, dtypes: string[], change: Change) {
  const { name, type, optional } = parameter;
  const [dtype, sizes = '256,256', chosenLayout] = text.includes(':')
    ? text.split(':')
    : [text ? NUMBER : NONE];
  const kinds = [...(optional ? [NONE] : []), ...dtypes];
  if (type === 'Tensor' && name !== 'input') kinds.push(NUMBER);

  const kind = h('select', { ariaLabel: `${name} dtype` }, ...optionsOf(kinds, dtype));
  const shape = textField({ ariaLabel: `${name} shape`, value: sizes, placeholder: 'rank 0' });
  const layout = h('select', { ariaLabel: `${name} layout` }, ...optionsOf(LAYOUTS, chosenLayout));
  const number = textField({ ariaLabel: `${name} value`, value: dtype === NUMBER ? text : '2' });
  const reveal = () => {
    number.hidden = kind.value !== NUMBER;
    shape.hidden = layout.hidden = [NUMBER, NONE].includes(kind.value);
  };
  const oninput = () => {
    reveal();
    if (shape.hidden) change(number.hidden ? '' : number.value);
    else change(`${kind.value}:${shape.value.replaceAll(':', ' ')}:${layout.value}`);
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
  const field = choices
    ? h('select', {}, ...optionsOf(choices))
    : textField({ placeholder: fallback });
  if (choices && fallback) field.prepend(h('option', { value: '' }, fallback));
  field.value = choices && text === fallback ? '' : text;
  field.ariaLabel = parameter.name;
  field.oninput = () => change(field.value);
  return h('label.argument', {}, h('span', {}, parameter.name), field);
}

export interface CallActions {
  edit(parameter: string, text: string): void;
  replace(operator: string): void;
  /** Left out for the only call. */
  remove?(): void;
}

export function callFields(call: Call, index: number, catalogue: Catalogue, actions: CallActions) {
  const operator = catalogue.get(call.name)!;
  const isChained = index > 0;
  const fits = (other: OperatorInfo) => !isChained || other === operator || receiverOf(other);
  const names = [...catalogue.values()].filter(fits).map(({ name }) => name);

  const ariaLabel = `Operator ${index + 1}`;
  const picker = h('select', { ariaLabel }, ...optionsOf(names.sort(), call.name));
  picker.onchange = () => actions.replace(picker.value);
  const remove = h('button.quiet', { type: 'button', ariaLabel: `Remove ${call.name}` }, '×');
  Object.assign(remove, { onclick: actions.remove, hidden: !actions.remove });

  const fields = operator.parameters
    // The package fills in the tensors among subscripts.
    .filter(({ name, positional }) => positional || name !== 'tensors')
    .filter((parameter) => !isChained || parameter !== receiverOf(operator))
    .map((parameter) =>
      (isTensor(parameter) ? tensorFields : valueField)(
        parameter,
        argumentOf(call, operator, parameter),
        dtypesIn(catalogue),
        (text) => actions.edit(parameter.name, text),
      ),
    );
  return h(
    'div.call',
    { role: 'group', ariaLabel: `Call ${index + 1}` },
    h('div.row', {}, picker, remove),
    h('p.note', {}, operator.summary),
    ...fields,
  );
}
