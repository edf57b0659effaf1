// Turns a recording into the log-mel spectrogram that Whisper takes.
//   node log-mel.mjs <a WAV file, or 16 kHz samples in an .npy file>
import { createRuntime } from 'oplane';
import { readAudioFile } from './audio-file.mjs';
import { runAsProgram } from './program.mjs';

const BANDS = 80;
const HIGHEST_HERTZ = 8000;
const BANDS_PER_BLOCK = 8;

/** A band covers few bins, so the filter bank is cut into blocks that leave out most of its zeros. */
function filterBlocks(op, nFft, sampleRate) {
  const bins = (nFft >> 1) + 1;
  // The last bin of an odd length lies a little below half the rate.
  const rate = 2 * Math.round(((bins - 1) * sampleRate) / nFft);
  const slaney = { norm: 'slaney', melScale: 'slaney' };
  const filters = op.melscaleFbanks(bins, 0, HIGHEST_HERTZ, BANDS, rate, slaney).T;
  return filters.split(BANDS_PER_BLOCK).map((block) => {
    const used = block.any({ dim: 0 }).nonzero().flatten().toNumbers();
    const span = `${used[0] ?? 0}:${(used.at(-1) ?? -1) + 1}`;
    return [block.index(':', span).clone(), span];
  });
}

/**
 * The plan from float32 `samples`, shaped [time] or [time, channels], to [80, frames]. Frames last
 * 25 ms and start every 10 ms at any rate, so nothing is resampled.
 */
export function planLogMel(op, samples, sampleRate = 16000) {
  const [nFft, hopLength] = [Math.round(sampleRate / 40), Math.round(sampleRate / 100)];
  return op.scope(() => {
    // A longer frame sums more samples, so its window is lower.
    const window = op.hannWindow(nFft).mul(400 / nFft);
    const blocks = filterBlocks(op, nFft, sampleRate);

    const logMel = (audio) => {
      const mono = audio.ndim === 1 ? audio : audio.mean({ dim: 1 });
      const spectra = mono.stft(nFft, { hopLength, window }).index(':, :-1');
      const power = spectra.real().square().add(spectra.imag().square());
      const bands = blocks.map(([weights, bins]) => weights.matmul(power.index(bins)));
      const level = op.cat(bands).clamp({ min: 1e-10 }).log10();
      return level.maximum(level.max().sub(8)).add(4).div(4);
    };
    return op.plan(logMel, [samples]);
  });
}

await runAsProgram(import.meta.url, async (path) => {
  const op = await createRuntime();
  const { samples, channels, sampleRate } = readAudioFile(op, path);
  const audio = op.tensor(samples, { shape: [samples.length / channels, channels] });
  const plan = planLogMel(op, audio, sampleRate);

  const start = performance.now();
  const spectrogram = plan.run();
  const [bands, frames] = spectrogram.shape;
  console.log(`${bands} bands × ${frames} frames in ${(performance.now() - start).toFixed(1)} ms`);
  console.log(String(spectrogram));
});
