import { OplaneError } from 'oplane';
import type { Demo, Outcome } from './demos.ts';

const ENGINE_NAMES = { aicore: 'AI Core', aicpu: 'AI CPU' };

const template = document.querySelector<HTMLTemplateElement>('#card')!;

function stepItem({ ops, engine, dtype, shape }: Outcome['steps'][number]): HTMLElement {
  const badge = document.createElement('span');
  badge.className = `engine ${engine}`;
  badge.textContent = ENGINE_NAMES[engine];
  const item = document.createElement('li');
  item.append(badge, ` ${ops.join(' → ')}: ${dtype} [${shape.join(', ')}]`);
  return item;
}

/** The card of one demo: its plan and its result, or the runtime's reason for refusing it. */
export function renderCard(demo: Demo, run: () => Outcome): HTMLElement {
  const card = document.importNode(template.content, true).querySelector('section')!;
  const part = (selector: string) => card.querySelector(selector)!;
  card.ariaLabel = part('h2').textContent = demo.name;
  part('code').textContent = demo.code;

  try {
    const { steps, workspaceSize, result } = run();
    part('small').textContent = `workspace: ${workspaceSize} bytes`;
    part('ol').append(...steps.map(stepItem));
    part('pre').textContent = result;
  } catch (error) {
    if (!(error instanceof OplaneError)) throw error;
    card.className = 'refused';
    part('small').textContent = 'refused';
    part('h3:last-of-type').remove();
    part('pre').textContent = `${error.code}: ${error.message}`;
  }
  return card;
}
