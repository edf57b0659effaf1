// Turns a recording into the log-mel spectrogram that Whisper takes.
//   node log-mel.mjs <a WAV file, or 16 kHz samples in an .npy file>
import { createRuntime } from 'oplane';
import { readAudioFile } from './audio-file.mjs';
import { runAsProgram } from './program.mjs';

const BANDS = 80;
const HIGHEST_HERTZ = 8000;
const BANDS_PER_BLOCK = 8;

// Slaney's mel scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
const LOG_STEP = Math.log(6.4) / 27;
const HIGHEST_MEL = 15 + Math.log(HIGHEST_HERTZ / 1000) / LOG_STEP;
const hertzOf = (mel) => 1000 * (mel < 15 ? mel / 15 : Math.exp((mel - 15) * LOG_STEP));
const edge = (index) => hertzOf((HIGHEST_MEL * index) / (BANDS + 1));

/** The weight of a frequency in a band: a triangle of unit area. */
export function melWeight(band, hertz) {
  const [low, peak, high] = [edge(band), edge(band + 1), edge(band + 2)];
  const height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
  return (Math.max(height, 0) * 2) / (high - low);
}

/** A band covers few bins, so the filter bank is cut into blocks that leave out most of its zeros. */
function filterBlocks(op, bins, hertzPerBin) {
  return Array.from({ length: BANDS / BANDS_PER_BLOCK }, (_, block) => {
    const band = block * BANDS_PER_BLOCK;
    const binOf = (index) => Math.min(Math.ceil(edge(index) / hertzPerBin), bins);
    const [first, end] = [binOf(band), binOf(band + BANDS_PER_BLOCK + 1)];
    const row = (i) =>
      Array.from({ length: end - first }, (_, k) => melWeight(band + i, (first + k) * hertzPerBin));
    return [op.tensor([...Array(BANDS_PER_BLOCK).keys()].map(row)), `${first}:${end}`];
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
    const blocks = filterBlocks(op, (nFft >> 1) + 1, sampleRate / nFft);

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
