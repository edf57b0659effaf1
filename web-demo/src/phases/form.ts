// The chain of calls as a form, which edits them in place.
import { find, h, singleClick } from '../shared/dom.ts';
import { argumentField, optionsWith } from './fields.ts';
import type { Problem } from './problem.ts';
import { type Call, type Catalogue, dtypesIn, fieldsOf, handOver } from './setup.ts';
import { MOST_CALLS, PLATFORMS, receiverOf, type Setup } from './setup.ts';
import { argumentOf, suggest } from './suggestions.ts';

interface CallActions {
  changed(): void;
  /** Left out for the only call. */
  remove?(): void;
}

function pickerFor(call: Call, index: number, catalogue: Catalogue): HTMLSelectElement {
  const fitting = [...catalogue.values()].filter((operator) => index === 0 || receiverOf(operator));
  const names = fitting.map(({ name }) => name).sort(new Intl.Collator('en').compare);
  return h('select', { ariaLabel: `Operator ${index + 1}` }, ...optionsWith(names, call.name));
}

function callGroup(call: Call, index: number, catalogue: Catalogue, actions: CallActions) {
  const picker = pickerFor(call, index, catalogue);
  const reset = h('button.quiet', { type: 'button', title: 'Use suggested arguments' }, 'Reset');
  const remove = h('button.quiet.remove', { type: 'button', hidden: !actions.remove }, '×');
  const details = h('div.arguments');

  function draw(): void {
    const operator = catalogue.get(call.name);
    const parameters = fieldsOf(operator, index);
    const offerReset = () => (reset.hidden = !parameters.some(({ name }) => name in call.args));
    const fields = parameters.map((parameter) => {
      const text = argumentOf(call, operator!, parameter);
      return argumentField(parameter, text, dtypesIn(catalogue), (typed) => {
        // An emptied option must not stand in the way of an operator that requires it.
        if (typed === '' && suggest(operator!, parameter) === '') delete call.args[parameter.name];
        else call.args[parameter.name] = typed;
        offerReset();
        actions.changed();
      });
    });
    details.replaceChildren(h('p.note', {}, operator?.summary ?? ''), ...fields);
    remove.ariaLabel = `Remove ${call.name}`;
    offerReset();
  }

  // The picker is not drawn again, or it would forget the letters typed on it so far.
  picker.onchange = () => {
    const before = { ...call };
    call.name = picker.value;
    if (index === 0) handOver(before, call, catalogue);
    draw();
    actions.changed();
  };
  reset.onclick = () => {
    call.args = {};
    picker.focus();
    draw();
    actions.changed();
  };
  remove.onclick = singleClick(() => actions.remove!());
  draw();
  const properties = { role: 'group', ariaLabel: `Call ${index + 1}` };
  return h('div.call', properties, h('div.row', {}, picker, reset, remove), details);
}

/** Shows `setup` in `form`. `changed` is called after each edit of it. */
export function drawForm(
  form: HTMLElement,
  setup: Setup,
  catalogue: Catalogue,
  changed: () => void,
): void {
  const { calls } = setup;
  const platform = find<HTMLSelectElement>(form, '#platform');
  const add = find<HTMLButtonElement>(form, '#add-call');
  const callList = find(form, '#calls');

  function drawCalls(): void {
    const groups = calls.map((call, i) => {
      const remove = () => {
        calls.splice(i, 1);
        if (i === 0) handOver(call, calls[0], catalogue);
        rebuild(Math.min(i, calls.length - 1));
      };
      return callGroup(call, i, catalogue, { changed, ...(calls.length > 1 && { remove }) });
    });
    callList.replaceChildren(...groups);
    add.disabled = calls.length >= MOST_CALLS;
  }

  function rebuild(focused: number): void {
    drawCalls();
    find(callList.children[focused], 'select').focus();
    changed();
  }

  platform.replaceChildren(...optionsWith(PLATFORMS, setup.platform));
  platform.onchange = () => {
    setup.platform = platform.value;
    changed();
  };
  add.onclick = singleClick(() => rebuild(calls.push({ name: 'sqrt', args: {} }) - 1));
  drawCalls();
}

/** Marks the controls that `problem` is about, and no others. */
export function markProblem(form: HTMLElement, problem?: Problem): void {
  for (const marked of form.querySelectorAll('[aria-invalid]')) marked.ariaInvalid = null;
  const group = find(form, '#calls').children[problem?.call ?? -1];
  if (!group) return;
  const place = group.querySelector(`[data-name='${problem!.field}']`) ?? find(group, '.row');
  for (const control of place.querySelectorAll('input, select')) control.ariaInvalid = 'true';
}
