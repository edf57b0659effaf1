// Holds one file or sample for as long as it is shown.
import type { Tensor } from 'oplane';
import { loadRuntime, serve } from '../shared/serve.ts';
import { arrayScene } from './array.ts';
import { audioScene } from './audio.ts';
import { readContent } from './content.ts';
import { imageScene } from './image.ts';
import { makePalette } from './palette.ts';
import { type Sample, SAMPLES } from './samples.ts';
import { Player, type Scene, type Settings } from './scene.ts';

const runtime = loadRuntime({ maxMemory: 2 ** 31 });
let player: Player | undefined;
let tensors: Record<string, Tensor> = {};
let palette: Tensor | undefined;

async function play(scene: Scene) {
  const next = new Player(await runtime, scene);
  player?.dispose();
  player = next;
  return player.outline;
}

async function pick(name: string) {
  const op = await runtime;
  return play(arrayScene(op, tensors[name], (palette ??= makePalette(op))));
}

async function open(source: File | Sample) {
  const op = await runtime;
  const content = typeof source === 'string' ? SAMPLES[source](op) : await readContent(op, source);
  if ('image' in content) return { outline: await play(imageScene(op, content.image)) };
  if ('audio' in content) return { outline: await play(audioScene(op, content.audio)) };

  tensors = content.tensors;
  const readable = Object.keys(tensors);
  if (readable.length === 0) throw new Error('it has no tensors');
  const filled = readable.filter((name) => tensors[name].size > 0);
  const picked = filled.find((name) => tensors[name].ndim >= 2) ?? filled[0] ?? readable[0];
  // The unreadable ones are offered too, and picking one says what is wrong with it.
  return { outline: await pick(picked), names: Object.getOwnPropertyNames(tensors), picked };
}

const api = { open, pick, render: (settings: Settings) => player!.render(settings) };
export type ExploreApi = typeof api;
serve(api);
