// Says what is on show, and what else its source offers.
import type { FileEntry } from 'oplane/io';
import { find, h } from '../shared/dom.ts';
import { formatCount, plural } from '../shared/format.ts';
import { SCENE_TITLES, type Subject, titleOf } from './subject.ts';
import type { Holdings } from './worker.ts';

const MOST_REASONS = 20;

function drawPicker(root: HTMLElement, entries: FileEntry[]): void {
  const picker = find<HTMLSelectElement>(root, '#tensor-picker select');
  picker.replaceChildren();
  for (const { name, problem } of entries) {
    picker.add(h('option', { value: name, disabled: problem !== undefined }, name));
  }
  picker.parentElement!.hidden = entries.length < 2;
}

function drawNote(note: HTMLElement, entries: FileEntry[]): void {
  const problems = entries.flatMap(({ problem }) => problem ?? []);
  const more = problems.length - MOST_REASONS;
  const reasons =
    more > 0 ? [...problems.slice(0, -more), `and ${formatCount(more)} more`] : problems;
  note.hidden = problems.length === 0;
  find(note, 'summary').textContent =
    `${formatCount(problems.length)} of its ${plural(entries.length, 'member')} cannot be shown`;
  find(note, 'ul').replaceChildren(...reasons.map((reason) => h('li', {}, reason)));
}

/** The parts that stay while the visitor moves within one source. */
export function drawSource(root: HTMLElement, { source }: Subject, holdings: Holdings): void {
  const entries = holdings.kind === 'tensors' ? holdings.entries : [];
  find(root, '#scene-name').textContent = titleOf(source);
  find(root, '#image-scenes').hidden = holdings.kind !== 'image';
  drawPicker(root, entries);
  drawNote(find(root, '#left-out'), entries);

  for (const button of root.querySelectorAll<HTMLElement>('[data-sample]')) {
    button.ariaPressed = String(button.dataset.sample === source);
  }
  const own = find(root, '#own-file');
  own.ariaPressed = String(source instanceof File);
  if (source instanceof File) Object.assign(own, { hidden: false, title: source.name });
}

/** The scene or the tensor. */
export function drawPart(root: HTMLElement, subject: Subject, { kind }: Holdings): void {
  const { source, scene, tensor = '' } = subject;
  for (const button of root.querySelectorAll<HTMLButtonElement>('#image-scenes button')) {
    button.ariaPressed = String(button.value === scene);
  }
  find<HTMLSelectElement>(root, '#tensor-picker select').value = tensor;
  const name = tensor === titleOf(source) ? 'Heat map' : tensor;
  const titles = { image: SCENE_TITLES[scene], audio: 'Spectrogram', tensors: name };
  find(root, '#scene-part').textContent = titles[kind];
}
