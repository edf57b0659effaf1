// What a scene is, and what the page is told of it.
import type { Tensor } from 'oplane';
import type { Tick } from '../shared/ticks.ts';

interface Named {
  name: string;
  label: string;
  value: number;
}

export interface Slider extends Named {
  min: number;
  max: number;
  step?: number;
  unit?: string;
}

/** Its value is the index of one of the options. */
export interface Menu extends Named {
  options: string[];
}

export type Control = Slider | Menu;

/** The value of each control, by its name. */
export type Settings = Record<string, number>;

/** The CSS pixels that a chart may fill. A larger one would lose rows and columns on the screen. */
export interface Room {
  width: number;
  height: number;
}

export interface Axis {
  label: string;
  ticks: Tick[];
}

/** What the page shows of a scene, apart from its frames. */
export interface Outline {
  facts: string;
  /** The text of the planned function. */
  source: string;
  controls: Control[];
}

/** What goes with one frame. */
export interface Captions {
  /** Width over height. Without it the picture fills its room. */
  aspect?: number;
  axes?: { across: Axis; side: Axis };
  /** What the palette stands for. */
  scale?: Axis;
  /** A colour that is not on the scale, as a pixel, and its meaning. */
  mark?: { pixel: number; label: string };
  /** Words for a picture in which there is nothing to see. */
  verdict?: string;
  /** `between` is the part that is not greyed, as fractions of the width. */
  histogram: Axis & { between?: [number, number] };
  readouts: Record<string, string>;
}

export type Tensors = Record<string, Tensor>;

/** `pixels` is int32 [height, width], with a byte for each of R, G, B and A. */
export type Results = Record<'pixels' | 'bars' | (string & {}), Tensor>;

/** A picture that one plan computes from some data and the controls. */
export interface Scene<Inputs extends Tensors = Tensors> {
  outline: Outline;
  /** Made anew for each frame, and released after it. */
  inputs(settings: Settings, room: Room): Inputs;
  /** It is planned again when the room or the layout of an input changes. */
  compute(inputs: Inputs, room: Room): Results;
  caption(results: Results, settings: Settings, room: Room): Captions;
}

/** The controls as the visitor left them, as far as their ranges in this scene allow. */
export function restore(controls: Control[], moved: Settings): Control[] {
  return controls.map((control) => {
    const [min, max] =
      'options' in control ? [0, control.options.length - 1] : [control.min, control.max];
    const value = moved[control.name] ?? control.value;
    return { ...control, value: Math.min(max, Math.max(min, value)) };
  });
}

/** How many labels fit along the edges of a chart of this size. */
export const ticksWithin = ({ width, height }: Room) => ({
  across: Math.max(2, Math.floor(width / 56)),
  side: Math.max(2, Math.min(8, Math.floor(height / 28))),
});
