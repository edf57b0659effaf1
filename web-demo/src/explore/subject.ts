// What the visitor can ask to see.
export const SAMPLE_TITLES = {
  image: 'Lake at dusk',
  audio: 'Melody and whistle',
  array: 'Two arrays',
};

export const SCENE_TITLES = {
  tone: 'Masks and a tone map',
  filters: 'A filter, by conv2d',
  compression: 'Compression, by svd',
};

export type Source = File | keyof typeof SAMPLE_TITLES;
export type ImageScene = keyof typeof SCENE_TITLES;

export interface Subject {
  source: Source;
  /** Applies if the source is an image. */
  scene: ImageScene;
  /** Applies if the source holds tensors, of which the worker otherwise picks one. */
  tensor?: string;
}

export const titleOf = (source: Source) =>
  typeof source === 'string' ? SAMPLE_TITLES[source] : source.name;
