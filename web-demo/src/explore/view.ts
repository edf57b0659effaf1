import { find, noticesIn } from '../shared/dom.ts';
import { Cancelled } from '../shared/remote.ts';
import type { View } from '../shared/view.ts';
import { addressOf, readAddress } from './address.ts';
import { onDrop } from './drop.ts';
import { drawPart, drawSource } from './heading.ts';
import { roomIn } from './picture.ts';
import { Projector } from './projector.ts';
import type { Settings } from './scene.ts';
import { drawFrame, drawOutline } from './stage.ts';
import { type ImageScene, type Source, type Subject, titleOf } from './subject.ts';
import type { Holdings } from './worker.ts';

/** How the visitor left a source. */
interface Kept {
  moved: Settings;
  tensor?: string;
}

export const startExplore: View = (root, remember) => {
  const stage = find(root, '#scene');
  const figure = find(stage, 'figure');
  const picker = find<HTMLSelectElement>(root, '#tensor-picker select');
  const chooser = find<HTMLInputElement>(root, '#file');
  const projector = new Projector();
  const notices = noticesIn(root, cancel);

  const kept = new Map<Source, Kept>();
  let ownFile: File | undefined;
  let shown: { subject: Subject; holdings: Holdings } | undefined;
  /** Asked for and not yet shown. While the view is hidden, it waits. */
  let pending: Subject | undefined;
  let [isDrawing, isStale] = [false, false];

  function subjectOf(source: Source, scene = shown?.subject.scene ?? 'tone'): Subject {
    return { source, scene, tensor: kept.get(source)?.tensor };
  }

  /** A veiled stage holds results that are not those of the latest request. */
  function veil(isVeiled: boolean): void {
    stage.inert = isVeiled || !shown;
  }

  /** Goes back to what is on show. */
  function settle({ push = false } = {}): void {
    pending = undefined;
    veil(false);
    notices.clear();
    if (!shown) return;
    drawPart(root, shown.subject, shown.holdings);
    remember(addressOf(shown.subject, shown.holdings), { push });
  }

  function cancel(): void {
    projector.cancel();
    settle();
  }

  async function open(subject: Subject, { push = true } = {}): Promise<void> {
    pending = subject;
    if (root.hidden) return;
    const { source } = subject;
    const isFirst = !shown;
    const isNewSource = source !== shown?.subject.source;
    const isPick = !isNewSource && subject.tensor !== undefined;
    const name = isPick ? `"${subject.tensor}" of ${titleOf(source)}` : titleOf(source);
    const moved = kept.get(source)?.moved ?? {};
    const room = roomIn(figure);
    notices.wait(`Opening ${name}…`);
    veil(true);
    try {
      const { holdings, outline, frame } = await projector.open(subject, moved, room);
      const tensor = holdings.kind === 'tensors' ? holdings.tensor : undefined;
      shown = { subject: { ...subject, tensor }, holdings };
      kept.set(source, { moved, tensor });
      if (source instanceof File) ownFile = source;
      if (isNewSource) drawSource(root, subject, holdings);
      drawOutline(stage, outline);
      drawFrame(stage, frame);
      settle({ push: push && !isFirst });
      if (JSON.stringify(room) !== JSON.stringify(roomIn(figure))) draw();
    } catch (error) {
      if (error instanceof Cancelled) return;
      // The list stays on a tensor that failed, or the arrow keys could not get past it.
      if (isPick) pending = undefined;
      else settle();
      notices.fail(`Cannot open ${name}: ${(error as Error).message}.`);
    }
  }

  /** Moves made while a frame is computed are merged into the next one. */
  async function draw(): Promise<void> {
    if (!shown || root.hidden) return;
    isStale = true;
    if (isDrawing) return;
    isDrawing = true;
    while (isStale) {
      isStale = false;
      const { source } = shown.subject;
      const room = roomIn(figure);
      stage.ariaBusy = 'true';
      try {
        drawFrame(stage, await projector.render(kept.get(source)!.moved, room));
      } catch (error) {
        if (error instanceof Cancelled) isStale = false;
        else notices.fail(`Cannot draw ${titleOf(source)}: ${(error as Error).message}.`);
      }
      stage.ariaBusy = 'false';
    }
    isDrawing = false;
  }

  onDrop((file) => open(subjectOf(file)));
  new ResizeObserver(draw).observe(find(figure, '.room'));
  find(stage, '#sliders').addEventListener('input', ({ target }) => {
    const { name, value } = target as HTMLInputElement;
    kept.get(shown!.subject.source)!.moved[name] = Number(value);
    notices.clear();
    draw();
  });
  picker.addEventListener('change', () => open({ ...shown!.subject, tensor: picker.value }));
  chooser.addEventListener('change', () => {
    if (chooser.files?.length) open(subjectOf(chooser.files[0]));
    chooser.value = ''; // Or choosing the same file again would do nothing.
  });
  for (const button of root.querySelectorAll<HTMLElement>('#sources button')) {
    const sample = button.dataset.sample as Source | undefined;
    button.addEventListener('click', () => open(subjectOf(sample ?? ownFile!)));
  }
  for (const button of root.querySelectorAll<HTMLButtonElement>('#image-scenes button')) {
    const scene = button.value as ImageScene;
    button.addEventListener('click', () => open({ ...shown!.subject, scene }));
  }

  let visit: AbortSignal | undefined;
  return async (parameters, hidden) => {
    const isReturn = hidden !== visit;
    visit = hidden;
    hidden.onabort = () => {
      projector.cancel();
      notices.clear();
    };
    const { sample, scene = 'tone', problem } = readAddress(parameters);
    // A file that was dropped on another view, or that was still opening, is not in the address yet.
    if (pending?.source instanceof File && (isReturn || !sample)) {
      return open(pending, { push: false });
    }

    const source = sample ?? ownFile ?? shown?.subject.source ?? 'image';
    const isShown =
      source === shown?.subject.source &&
      (shown.holdings.kind !== 'image' || scene === shown.subject.scene);
    if (isShown) cancel();
    else await open(subjectOf(source, scene), { push: false });
    if (problem && !pending) notices.fail(problem);
  };
};
