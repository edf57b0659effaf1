/**
 * @typedef {object} Library How the harness drives one library.
 * @property {string} name Its name in the report.
 * @property {string} key The property of a workload that holds its implementation.
 * @property {unknown} api What an implementation receives.
 * @property {(input: import('./inputs.js').Input) => unknown} upload
 * @property {(tensor: unknown) => ArrayLike<number>} download Row-major; complex interleaved.
 * @property {(tensor: unknown) => void} release
 */

/** Sets a library up to run a workload on its own copy of the inputs. */
export async function enter(library, workload, inputs) {
  const tensors = Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [name, library.upload(input)]),
  );
  const call = await workload[library.key](tensors, library.api);
  const release = workload.inPlace || workload.reusesResult ? () => {} : library.release;

  return {
    name: library.name,
    async result() {
      const tensor = await call();
      const comparable = call.comparable?.(tensor);
      const values = library.download(comparable ?? tensor).slice();
      if (comparable) release(comparable);
      release(tensor);
      return values;
    },
    async repeat(count) {
      for (let i = 0; i < count; i++) {
        const tensor = call();
        // Only a library that is asynchronous pays for the await.
        release(tensor instanceof Promise ? await tensor : tensor);
      }
    },
    async dispose() {
      await call.dispose?.();
      Object.values(tensors).forEach(library.release);
    },
  };
}
