/** Reads the module at `location`, or else the package's own, `relaxed` or not. */
export type LoadWasm = (
  location: string | URL | undefined,
  relaxed: boolean,
) => Promise<BufferSource | Response>;
