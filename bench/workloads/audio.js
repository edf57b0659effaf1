// 30 s of 16 kHz audio to Whisper's log-mel spectrogram. No dedicated FFT peer takes a length of 400.
import { createRuntime } from '../../dist/oplane.js';
import { planLogMel } from '../../js/examples/log-mel.mjs';
import { uniform } from '../harness/inputs.js';
import { realFft } from '../plain/real-fft.js';

const [LENGTH, HOP, BINS, BANDS] = [400, 160, 201, 80];

const hann = Float32Array.from({ length: LENGTH }, (_, i) => Math.sin((Math.PI * i) / LENGTH) ** 2);
const filters = (await createRuntime())
  .melscaleFbanks(BINS, 0, 8000, BANDS, 16000, { norm: 'slaney', melScale: 'slaney' })
  .T.toNumbers()
  .map((row) => Float32Array.from(row));

/** One frame at a time, visiting only the weights that are not zero. */
function plainLogMel({ audio }) {
  const frames = audio.length / HOP;
  const { input, run } = realFft(LENGTH);
  const firsts = Int32Array.from(filters, (row) => row.findIndex(Boolean));
  const weights = filters.map((row) => row.filter(Boolean));
  const [bins, power] = [new Float64Array(2 * BINS), new Float64Array(BINS)];
  const padded = new Float32Array(audio.length + LENGTH);
  const out = new Float32Array(BANDS * frames);

  return () => {
    padded.set(audio, LENGTH / 2);
    for (let i = 1; i <= LENGTH / 2; i++) {
      padded[LENGTH / 2 - i] = audio[i];
      padded[LENGTH / 2 + audio.length - 1 + i] = audio[audio.length - 1 - i];
    }
    let loudest = -Infinity;
    for (let frame = 0; frame < frames; frame++) {
      for (let i = 0; i < LENGTH; i++) input[i] = padded[frame * HOP + i] * hann[i];
      run(bins);
      for (let k = 0; k < BINS; k++) {
        power[k] = bins[2 * k] * bins[2 * k] + bins[2 * k + 1] * bins[2 * k + 1];
      }
      for (let band = 0; band < BANDS; band++) {
        const row = weights[band];
        const first = firsts[band];
        let sum = 0;
        for (let k = 0; k < row.length; k++) sum += row[k] * power[first + k];
        const level = Math.log10(Math.max(sum, 1e-10));
        if (level > loudest) loudest = level;
        out[band * frames + frame] = level;
      }
    }
    for (let i = 0; i < out.length; i++) out[i] = (Math.max(out[i], loudest - 8) + 4) / 4;
    return out;
  };
}

function tfjsLogMel({ audio }, tf) {
  const window = tf.tensor(hann);
  const bank = tf.tensor(filters);
  // Its wasm backend has no FFT, so the transform is a product with cosines and sines.
  const basis = (wave) =>
    tf.tensor(
      Array.from({ length: BINS }, (_, k) =>
        hann.map((_, i) => wave((2 * Math.PI * k * i) / LENGTH)),
      ),
    );
  const [cosines, sines] = [Math.cos, Math.sin].map((wave) => tf.mul(basis(wave), window));
  return () =>
    tf.tidy(() => {
      const padded = tf.mirrorPad(audio, [[LENGTH / 2, LENGTH / 2]], 'reflect');
      const signal = tf.reshape(tf.slice(padded, 0, padded.size - HOP), [1, -1, 1]);
      const squared = (waves) =>
        tf.square(tf.conv1d(signal, tf.expandDims(tf.transpose(waves), 1), HOP, 'valid'));
      const power = tf.squeeze(tf.add(squared(cosines), squared(sines)));
      const mel = tf.matMul(bank, power, false, true);
      const level = tf.mul(tf.log(tf.maximum(mel, 1e-10)), Math.LOG10E);
      return tf.div(tf.add(tf.maximum(level, tf.sub(tf.max(level), 8)), 4), 4);
    });
}

function numpyLogMel({ audio }, np) {
  const window = np.array([...hann], 'float32');
  const bank = np.array(
    filters.map((row) => [...row]),
    'float32',
  );
  const source = (i) => {
    const at = Math.abs(Math.floor(i / LENGTH) * HOP + (i % LENGTH) - LENGTH / 2);
    return Math.min(at, 2 * (audio.size - 1) - at);
  };
  const positions = Array.from({ length: (audio.size / HOP) * LENGTH }, (_, i) => source(i));
  return () => {
    const made = [];
    const keep = (array) => (made.push(array), array);
    const frames = keep(np.multiply(keep(np.take(audio, positions)).reshape(-1, LENGTH), window));
    const power = keep(np.square(keep(np.abs(keep(np.fft.rfft(frames))))));
    const level = keep(np.log10(keep(np.maximum(keep(np.matmul(bank, power.T)), 1e-10))));
    const result = np.divide(keep(np.add(keep(np.maximum(level, np.max(level) - 8)), 4)), 4);
    for (const array of made) array.dispose();
    return result;
  };
}

export default [
  {
    name: 'log_mel',
    target: 3,
    against: 'JS',
    absoluteTolerance: 1e-3,
    inputs: () => ({ audio: uniform('float32', -1, 1, [30 * 16000]) }),
    oplane({ audio }, op) {
      const plan = planLogMel(op, audio);
      return () => plan.run();
    },
    js: plainLogMel,
    tfjs: tfjsLogMel,
    numpy: numpyLogMel,
  },
];
