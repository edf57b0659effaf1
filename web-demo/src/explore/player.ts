import type { Plan, Runtime, Step, Tensor, Workspace } from 'oplane';
import { formatBytes, plural } from '../shared/format.ts';
import {
  type Captions,
  restore,
  type Results,
  type Room,
  type Scene,
  type Settings,
  type Tensors,
} from './scene.ts';

export interface Frame extends Captions {
  pixels: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
  bars: number[];
  steps: Step[];
  milliseconds: number;
}

interface Planned {
  layout: string;
  plan: Plan<Results>;
  workspace: Workspace;
}

/** Plans a scene, and runs the plan for each frame. */
export class Player {
  #op: Runtime;
  #scene: Scene;
  #planned: Planned | undefined;

  constructor(op: Runtime, scene: Scene) {
    this.#op = op;
    this.#scene = scene;
  }

  /** `moved` holds the controls that are not at their defaults. */
  render(moved: Settings, room: Room): Frame {
    const controls = restore(this.#scene.outline.controls, moved);
    const settings = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
    const frame = this.#op.scope(() => this.#run(settings, room));
    const { tensors, bytes, heapBytes } = this.#op.memory();
    frame.readouts['In use'] = `${formatBytes(bytes)} in ${plural(tensors, 'tensor')}`;
    frame.readouts['Heap'] = formatBytes(heapBytes);
    return frame;
  }

  #run(settings: Settings, room: Room): Frame {
    const inputs = this.#scene.inputs(settings, room);
    const { plan, workspace } = this.#planFor(inputs, room);
    const start = performance.now();
    const results = plan.run({ inputs: Object.values(inputs), workspace });
    const milliseconds = performance.now() - start;

    const [height, width] = results.pixels.shape;
    return {
      ...this.#scene.caption(results, settings, room),
      pixels: new Uint8ClampedArray(results.pixels.toTypedArray().buffer as ArrayBuffer),
      width,
      height,
      bars: results.bars.toNumbers(1),
      steps: plan.steps,
      milliseconds,
    };
  }

  #planFor(inputs: Tensors, room: Room): Planned {
    const [names, tensors] = [Object.keys(inputs), Object.values(inputs)];
    const layout = JSON.stringify([room, tensors.map((x) => [x.dtype, x.shape, x.strides])]);
    const last = this.#planned;
    if (last?.layout === layout) return last;

    const compute = (...values: Tensor[]) =>
      this.#scene.compute(Object.fromEntries(names.map((name, i) => [name, values[i]])), room);
    const plan = this.#op.plan(compute, tensors);
    const workspace = this.#op.workspace(plan.workspaceSize);
    // The very first run also pays for compiling the kernels, which is no part of a frame's time.
    if (!last) plan.run({ workspace });
    last?.plan.dispose();
    last?.workspace.dispose();
    return (this.#planned = { layout, ...this.#op.keep({ plan, workspace }) });
  }
}
