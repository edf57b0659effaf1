/** Imports node:os only when asked, since that takes a millisecond. */
export const countCores = async (): Promise<number> =>
  (await import('node:os')).availableParallelism();
