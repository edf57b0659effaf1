export function find<T extends HTMLElement = HTMLElement>(root: ParentNode, selector: string): T {
  return root.querySelector<T>(selector)!;
}

/** Makes an element from 'tag.class.class'. Strings become text, never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag as Tag), properties);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** Sets the custom properties from which the style sheet sizes an element, as fractions of 1. */
export function sized<T extends HTMLElement>(element: T, fractions: Record<string, number>): T {
  for (const [name, value] of Object.entries(fractions)) {
    element.style.setProperty(`--${name}`, String(value || 0));
  }
  return element;
}

export function optionsOf(values: readonly string[], selected?: string): HTMLOptionElement[] {
  return values.map((value) => h('option', { value, selected: value === selected }, value));
}

/** Handles clicks, but not the second of a double click, which was not aimed at what it now hits. */
export const singleClick = (handle: () => void) => (event: MouseEvent) => {
  if (event.detail < 2) handle();
};

/** A view's line for errors, and its line for work that can be cancelled. */
export function noticesIn(root: HTMLElement, cancel?: () => void) {
  const problem = find(root, '.problem');
  const waiting = root.querySelector<HTMLElement>('.waiting');
  waiting?.querySelector('button')!.addEventListener('click', () => cancel?.());

  let lastUsed: HTMLElement | undefined;
  root.addEventListener('focusin', ({ target }) => {
    if (!waiting?.contains(target as Node)) lastUsed = target as HTMLElement;
  });
  const returnFocus = () => {
    const first = find(root, 'button, select');
    (lastUsed?.checkVisibility() ? lastUsed : first).focus({ preventScroll: true });
  };

  const show = (error: string, work: string) => {
    problem.textContent = error;
    if (!waiting) return;
    if (!work && waiting.contains(document.activeElement)) returnFocus();
    waiting.hidden = !work;
    find(waiting, 'span').textContent = work;
  };
  return {
    wait: (work: string) => show('', work),
    fail: (error: string) => show(error, ''),
    clear: () => show('', ''),
  };
}
