import { time } from '../harness/race.js';

export const QUICK = { rounds: 8, sampleMicros: 300, budgetMicros: 12_000 };
export const CAREFUL = { rounds: 40, sampleMicros: 1000, budgetMicros: 100_000 };

// A peer this many times slower than another cannot be the fastest, however noisy the machine.
const HOPELESS = 3;

/**
 * The least microseconds per call of each contender, by name; the first is ours. They take turns,
 * and noise only ever adds time, so a few samples are enough.
 */
export async function sprint(contenders, { rounds, sampleMicros, budgetMicros }) {
  const lanes = contenders.map((contender) => ({ contender, best: Infinity, count: 1, spent: 0 }));
  for (let round = 0; round < rounds; round++) {
    const fastestPeer = Math.min(...lanes.slice(1).map(({ best }) => best));
    for (const lane of lanes) {
      const hopeless = lane !== lanes[0] && lane.best > HOPELESS * fastestPeer;
      // A short sample may have been all warm-up.
      if (hopeless && (round >= rounds / 2 || lane.best > sampleMicros * 10)) continue;
      if (round >= 2 && lane.spent > budgetMicros) continue;

      // Two samples, as the first brings back into the cache what the others pushed out.
      for (let turn = 0; turn < 2; turn++) {
        const micros = await time(lane.contender, lane.count);
        lane.best = Math.min(lane.best, micros / lane.count);
        lane.count = Math.ceil(sampleMicros / lane.best);
        lane.spent += micros;
        if (micros > sampleMicros * 10) break;
      }
    }
  }
  return Object.fromEntries(lanes.map(({ contender, best }) => [contender.name, best]));
}
