import type { Plan, Runtime, Step, Tensor, Workspace } from 'oplane';
import { formatBytes, plural } from '../shared/format.ts';

export interface Slider {
  name: string;
  label: string;
  min: number;
  max: number;
  value: number;
  step?: number;
  unit?: string;
}

/** Where each slider stands. */
export type Settings = Record<string, number>;
/** The same as rank-0 tensors, which a plan reads afresh on every run. */
export type Knobs = Record<string, Tensor>;
/**
 * `pixels` is int32 [height, width], with a byte for each of R, G, B and A. The histogram counts
 * those of `levels` that lie from 0 to 1.
 */
export type Results = Record<'pixels' | 'levels' | (string & {}), Tensor>;

/** What the page shows of a scene, apart from its frames. */
export interface Outline {
  facts: string;
  /** The text of the planned function. */
  source: string;
  sliders: Slider[];
  /** Whether pixels are cells with hard edges, and whether they may lose their proportions. */
  fit: 'photo' | 'cells' | 'stretched';
  histogram: { title: string; ticks: string[] };
}

/** What goes with one frame. */
export interface Captions {
  readouts: Record<string, string>;
  /** The part of the histogram between the two thresholds, as fractions of its width. */
  between: [number, number];
  /** Evenly spaced labels for the picture's edges. */
  ticks?: { across: string[]; up: string[] };
}

/** A picture that one plan computes from some data and the sliders. */
export interface Scene {
  outline: Outline;
  /** The plan's input. From one frame to the next, only its offset may differ. */
  input(settings: Settings): Tensor;
  compute(input: Tensor, knobs: Knobs): Results;
  caption(results: Record<string, Tensor>, settings: Settings): Captions;
}

export interface Frame extends Captions {
  pixels: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
  histogram: number[];
  milliseconds: number;
}

const BINS = 64;

function histogramOf(op: Runtime, levels: Tensor): Tensor {
  const bins = levels
    .mul(BINS)
    .clamp({ min: 0, max: BINS - 1 })
    .to('int32');
  const isCounted = levels.ge(0).logicalAnd(levels.le(1)).to('int32');
  return op.zeros([BINS], { dtype: 'int32' }).scatterAdd(0, bins.flatten(), isCounted.flatten());
}

/** Plans a scene once, and runs the plan for each frame. */
export class Player {
  #op: Runtime;
  #scene: Scene;
  #knobs: Knobs = {};
  #plan: Plan<Record<string, Tensor>>;
  #workspace: Workspace;

  constructor(op: Runtime, scene: Scene) {
    this.#op = op;
    this.#scene = scene;
    const settings: Settings = {};
    for (const { name, value } of scene.outline.sliders) {
      settings[name] = value;
      this.#knobs[name] = op.tensor(value);
    }
    const compute = (input: Tensor) => {
      const { levels, ...results } = scene.compute(input, this.#knobs);
      return { ...results, histogram: histogramOf(op, levels) };
    };
    this.#plan = op.scope(() => op.plan(compute, [scene.input(settings)]));
    this.#workspace = op.workspace(this.#plan.workspaceSize);
    // A first run also pays for compiling the kernels, which is no part of a frame's time.
    this.render(settings);
  }

  get outline(): Outline & { steps: Step[] } {
    return { ...this.#scene.outline, steps: this.#plan.steps };
  }

  render(settings: Settings): Frame {
    const frame = this.#op.scope(() => this.#run(settings));
    const { tensors, bytes, heapBytes } = this.#op.memory();
    frame.readouts['In use'] = `${formatBytes(bytes)} in ${plural(tensors, 'tensor')}`;
    frame.readouts['Heap'] = formatBytes(heapBytes);
    return frame;
  }

  dispose(): void {
    for (const held of [this.#plan, this.#workspace, ...Object.values(this.#knobs)]) held.dispose();
  }

  #run(settings: Settings): Frame {
    for (const [name, knob] of Object.entries(this.#knobs)) knob.data[0] = settings[name];
    const inputs = [this.#scene.input(settings)];
    const start = performance.now();
    const results = this.#plan.run({ inputs, workspace: this.#workspace });
    const milliseconds = performance.now() - start;

    const [height, width] = results.pixels.shape;
    return {
      ...this.#scene.caption(results, settings),
      pixels: new Uint8ClampedArray(results.pixels.toTypedArray().buffer as ArrayBuffer),
      width,
      height,
      histogram: results.histogram.toArray() as number[],
      milliseconds,
    };
  }
}

/** Labels for five evenly spaced values. */
export function ticksBetween(from: number, to: number, format: (value: number) => string) {
  return [0, 0.25, 0.5, 0.75, 1].map((part) => format(from * (1 - part) + to * part));
}
