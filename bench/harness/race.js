import { SIZE } from './inputs.js';

const WARM_UP_MICROS = 200_000;
const SAMPLE_MICROS = 2_000;
const ROUNDS = 41;
// A slow contender stops early, once it has this many samples and has used this much time.
const MIN_SAMPLES = 5;
const BUDGET_MICROS = 400_000;
const THREAD_BUDGET_MICROS = 4_000_000;

const [source, target] = [new Float32Array(SIZE).fill(1), new Float32Array(SIZE)];

/** The yardstick for memory-bound work. `bytes` counts what is read and what is written. */
export const memcpy = {
  name: 'memcpy',
  bytes: source.byteLength + target.byteLength,
  repeat(count) {
    for (let i = 0; i < count; i++) target.set(source);
  },
};

/** Microseconds for `count` calls. */
export async function time(contender, count) {
  const start = performance.now();
  await contender.repeat(count);
  return (performance.now() - start) * 1000;
}

/** Runs a contender until V8 has optimised it, and returns how many calls make one sample. */
async function warmUp(contender) {
  let count = 1;
  for (let spent = 0; spent < WARM_UP_MICROS;) {
    const micros = await time(contender, count);
    if (micros < SAMPLE_MICROS) count *= 2;
    spent += micros;
    await new Promise((resolve) => setTimeout(resolve));
  }
  return count;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function lanesOf(contenders) {
  const lanes = [];
  for (const contender of contenders) {
    lanes.push({ contender, count: await warmUp(contender), samples: [], spent: 0 });
  }
  return lanes;
}

async function takeSample(lane) {
  // An untimed sample brings back into the cache what the others pushed out, and brings a core that
  // was idle up to speed.
  await lane.contender.repeat(lane.count);
  const micros = await time(lane.contender, lane.count);
  lane.samples.push(micros / lane.count);
  lane.spent += micros;
}

/**
 * The median microseconds per call of each contender, by name. They take turns, so that a change
 * in the machine's load falls on all alike.
 */
export async function race(contenders) {
  const lanes = await lanesOf(contenders);
  for (let round = 0; round < ROUNDS; round++) {
    for (const lane of lanes) {
      if (round < MIN_SAMPLES || lane.spent <= BUDGET_MICROS) await takeSample(lane);
    }
  }
  return Object.fromEntries(lanes.map((lane) => [lane.contender.name, median(lane.samples)]));
}

/**
 * How many times faster several threads are than one, over many turns. On a shared machine each
 * core is slowed for seconds at a time, and alone. The `median` of the turns includes that, and
 * `least` compares the least times, which are those of undisturbed cores.
 */
export async function threadGain(alone, threaded) {
  const [one, many] = await lanesOf([alone, threaded]);
  while (one.spent + many.spent < THREAD_BUDGET_MICROS) {
    await takeSample(one);
    await takeSample(many);
  }
  return {
    median: median(one.samples.map((micros, turn) => micros / many.samples[turn])),
    least: Math.min(...one.samples) / Math.min(...many.samples),
  };
}
