// Holds one scene for as long as it is shown. Ending the worker frees all of it.
import type { Runtime } from 'oplane';
import type { FileEntry } from 'oplane/io';
import { loadRuntime, serve } from '../shared/serve.ts';
import { entriesOf, firstToShow } from './archive.ts';
import { readContent } from './content.ts';
import { type Frame, Player } from './player.ts';
import { explain } from './problems.ts';
import { SAMPLES } from './samples.ts';
import { type Outline, restore, type Room, type Scene, type Settings } from './scene.ts';
import { arrayScene } from './scenes/array.ts';
import { audioScene } from './scenes/audio.ts';
import { compressionScene } from './scenes/compression.ts';
import { filtersScene } from './scenes/filters.ts';
import { toneScene } from './scenes/tone.ts';
import type { Subject } from './subject.ts';

/** What a source turned out to hold, and which tensor of it is shown. */
export type Holdings =
  { kind: 'image' | 'audio' } | { kind: 'tensors'; entries: FileEntry[]; tensor: string };

export interface Opened {
  holdings: Holdings;
  outline: Outline;
  frame: Frame;
}

const IMAGE_SCENES = { tone: toneScene, filters: filtersScene, compression: compressionScene };

let player: Player;

async function load(op: Runtime, subject: Subject): Promise<[Scene, Holdings]> {
  const { source, scene } = subject;
  const content = typeof source === 'string' ? SAMPLES[source](op) : await readContent(op, source);
  if ('image' in content) return [IMAGE_SCENES[scene](op, content.image), { kind: 'image' }];
  if ('audio' in content) return [audioScene(op, content.audio), { kind: 'audio' }];
  const entries = entriesOf(content.archive);
  const tensor = subject.tensor ?? firstToShow(entries);
  return [arrayScene(op, await content.archive.read(tensor)), { kind: 'tensors', entries, tensor }];
}

async function open(subject: Subject, moved: Settings, room: Room): Promise<Opened> {
  const op = await loadRuntime();
  const [scene, holdings] = await load(op, subject);
  player = new Player(op, scene);
  const outline = { ...scene.outline, controls: restore(scene.outline.controls, moved) };
  return { holdings, outline, frame: player.render(moved, room) };
}

const render = async (moved: Settings, room: Room) => player.render(moved, room);

const explained =
  <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
  (...args: Args) =>
    work(...args).catch((error) => Promise.reject(new Error(explain(error))));

const api = { open: explained(open), render: explained(render) };
export type ExploreApi = typeof api;
serve(api);
