// Takes a recording through the five founding operators, in two phases.
//   node five-operators.mjs [a WAV file, an .npy file or a raw float32 dump]
import { basename, resolve } from 'node:path';
import { createRuntime } from 'oplane';
import { makeSampleFile, readAudioFile } from './audio-file.mjs';

const LOUD = 0.5;
const MUTED_FRAMES = 2;

/** What to compute. `op.plan` calls this once, and only records the operators. */
function analyse(op, frames) {
  // Strided views of the first and the last channel; nothing is copied.
  const [left, right] = [frames.index(':, 0'), frames.index(':, -1')];

  const loud = op.bitwiseOr(frames.gt(LOUD), frames.lt(-LOUD));
  const muted = left.clone();
  muted.slice(0, 0, MUTED_FRAMES).fill_(0);
  return {
    'loud samples (bitwiseOr, maskedSelect)': op.maskedSelect(frames, loud),
    'left channel, compressed (log1p)': op.log1p(left),
    'left + i·right (complex)': op.complex(left, right),
    'left channel, start muted (fill_)': muted,
  };
}

async function main(path) {
  const op = await createRuntime();
  const { samples, channels } = readAudioFile(op, path);
  const shape = [samples.length / channels, channels];
  console.log(`${basename(path)}: ${shape[0]} frames × ${channels} channels`);

  const plan = op.plan((frames) => analyse(op, frames), [op.tensor(samples, { shape })]);
  console.log(`\nPhase 1: validate and plan\n${plan.explain()}`);

  const workspace = op.workspace(plan.workspaceSize);
  const start = performance.now();
  const results = plan.run({ workspace });
  console.log(`\nPhase 2: run, in ${(performance.now() - start).toFixed(2)} ms`);
  for (const [title, tensor] of Object.entries(results)) {
    console.log(`\n${title}: ${tensor.size} values\n${tensor}`);
  }
}

// `npm start` runs in the package's folder, and INIT_CWD is where the user typed it.
const typedIn = process.env.npm_lifecycle_event === 'start' ? process.env.INIT_CWD : '.';
const path = process.argv[2] ? resolve(typedIn, process.argv[2]) : makeSampleFile();
await main(path).catch((error) => {
  console.error(`${path}: ${error.message}`);
  process.exitCode = 1;
});
