export const SIZES = [10, 12, 14, 16, 18, 20, 22].map((power) => 2 ** power);

export const CONTENDERS = {
  threads: 'AI Core, threads',
  relaxed: 'AI Core, relaxed128',
  aicore: 'AI Core',
  aicpu: 'AI CPU',
  loop: 'Plain JS',
};
export type Contender = keyof typeof CONTENDERS;

/** Milliseconds per call for each contender, at as many of the sizes as have been measured. */
export type Results = Map<Contender, number[]>;

export const formatSize = (size: number) =>
  size >= 2 ** 20 ? `${size / 2 ** 20}M` : `${size / 2 ** 10}K`;
