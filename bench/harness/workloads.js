import { readdirSync } from 'node:fs';

/**
 * @typedef {object} Workload One row of the benchmark.
 * @property {string} name
 * @property {number} [target] The fastest peer's time divided by ours that we aim for.
 * @property {string} [against] The peer that the target is set against, if not the fastest.
 * @property {() => Record<string, import('./inputs.js').Input>} inputs
 * @property {number} [tolerance] The relative error allowed against `js`; none by default.
 * @property {number} [absoluteTolerance] An error allowed besides, for results that cancel.
 * @property {(values: Float64Array) => Float64Array} [canonical] Takes out signs or an order that are arbitrary.
 * @property {Float32Array} [expected] What results are checked against, if not a peer.
 * @property {boolean} [inPlace] The call returns an input, which it writes without reading.
 * @property {boolean} [reusesResult] Every call returns the same memory, so it is not released.
 * @property {Implementation} oplane
 * @property {Implementation} [js] Plain JS. Results are checked against it, or else the first peer.
 * @property {Implementation} [numpy]
 * @property {Implementation} [tfjs]
 * @property {Implementation} [ort]
 * @property {Implementation} [jax]
 * @property {Implementation} [ml]
 * @property {Implementation} [pffft]
 * @property {Implementation} [fftJs]
 * @property {Implementation} [fourierTransform]
 *
 * @callback Implementation Does the untimed set-up, and returns the call to time. If that
 * has a `comparable`, it turns a result into the layout of the others, also untimed.
 * @param {Record<string, unknown>} inputs Already in the library's own memory.
 * @param {unknown} api The library.
 */

const folder = new URL('../workloads/', import.meta.url);

/** The workloads of every file in workloads/ whose names match one of the patterns, if any. */
export async function loadWorkloads(patterns) {
  const modules = await Promise.all(readdirSync(folder).map((file) => import(folder + file)));
  const all = modules.flatMap((module) => module.default);
  if (patterns.length === 0) return all;

  const chosen = all.filter(({ name }) => patterns.some((pattern) => name.match(pattern)));
  if (chosen.length > 0) return chosen;
  console.error(`No workload matches. There are: ${all.map(({ name }) => name).join(', ')}`);
  process.exit(1);
}
