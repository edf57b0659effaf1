import { find, noticesIn, optionsOf } from '../shared/dom.ts';
import { formatError } from '../shared/format.ts';
import { Cancelled, Remote } from '../shared/remote.ts';
import type { View } from '../shared/view.ts';
import type { Sample } from './samples.ts';
import { drawFrame, drawOutline, readSliders } from './stage.ts';
import type { ExploreApi } from './worker.ts';

const TITLES: Record<Sample, string> = {
  image: 'Lake at dusk',
  audio: 'Melody and whistle',
  array: 'Two arrays',
};

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

// A drop may come before the view has started, and then waits for it.
let dropped: File | undefined;
let openDropped = (file: File): unknown => (dropped = file);

addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dropping');
});
addEventListener('dragleave', () => document.body.classList.remove('dropping'));
addEventListener('drop', (event) => {
  document.body.classList.remove('dropping');
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  openDropped(file);
});

export const startExplore: View = (root, remember) => {
  const stage = find(root, '#scene');
  const picker = find<HTMLSelectElement>(stage, '#tensor-picker select');
  const chooser = find<HTMLInputElement>(root, '#file');
  const sampleButtons = root.querySelectorAll<HTMLElement>('[data-sample]');

  // Each file gets a new worker. A bad file then leaves the last one on show, and a good one frees
  // all of the last one's heap.
  let shown: Remote<ExploreApi> | undefined;
  let opening: Remote<ExploreApi> | undefined;
  let wanted: File | Sample | undefined;
  let [isDrawing, isStale] = [false, false];

  const notices = noticesIn(root, () => {
    opening?.stop();
    notices.clear();
  });

  /** Moves made while a frame is computed are merged into the next one. */
  async function draw(): Promise<void> {
    isStale = true;
    if (isDrawing) return;
    isDrawing = true;
    stage.ariaBusy = 'true';
    while (isStale) {
      isStale = false;
      try {
        drawFrame(stage, await shown!.call('render', readSliders(stage)));
        stage.hidden = false;
      } catch (error) {
        if (!(error instanceof Cancelled)) notices.fail(formatError(error));
      }
    }
    isDrawing = false;
    stage.ariaBusy = 'false';
  }

  async function open(source: File | Sample): Promise<void> {
    const isSample = typeof source === 'string';
    const title = isSample ? TITLES[source] : source.name;
    wanted = source;
    opening?.stop();
    const remote = (opening = new Remote<ExploreApi>(spawn));
    notices.wait(`Opening ${title}…`);
    try {
      const { outline, names = [], picked = '' } = await remote.call('open', source);
      shown?.stop();
      [shown, opening] = [remote, undefined];
      find(stage, '#scene-name').textContent = title;
      picker.replaceChildren(...optionsOf(names, picked));
      picker.parentElement!.hidden = names.length === 0 || (names.length === 1 && picked === title);
      for (const button of sampleButtons) {
        button.ariaPressed = String(button.dataset.sample === source);
      }
      remember(isSample ? { sample: source } : {});
      drawOutline(stage, outline);
      notices.clear();
      await draw();
    } catch (error) {
      remote.stop();
      if (!(error instanceof Cancelled))
        notices.fail(`Cannot open ${title}: ${formatError(error)}`);
    }
  }

  async function pick(name: string): Promise<void> {
    const sliders = find(stage, '#sliders');
    sliders.inert = true;
    stage.ariaBusy = 'true';
    try {
      drawOutline(stage, await shown!.call('pick', name));
      notices.clear();
    } catch (error) {
      if (error instanceof Cancelled) return;
      notices.fail(`Cannot show ${name}: ${formatError(error)}`);
      stage.classList.add('stale');
    } finally {
      sliders.inert = false;
    }
    await draw();
  }

  openDropped = open;
  find(stage, '#sliders').addEventListener('input', draw);
  picker.addEventListener('change', () => pick(picker.value));
  chooser.addEventListener('change', () => {
    if (chooser.files?.length) open(chooser.files[0]);
    chooser.value = ''; // Or choosing the same file again would do nothing.
  });
  for (const button of sampleButtons) {
    button.addEventListener('click', () => open(button.dataset.sample as Sample));
  }
  if (dropped) open(dropped);

  return (parameters) => {
    const sample = parameters.get('sample') ?? '';
    if (!Object.hasOwn(TITLES, sample)) {
      if (!wanted) open('image');
    } else if (sample !== wanted && !opening?.busy) open(sample as Sample);
  };
};
