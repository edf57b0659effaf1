// Where the examples get their audio from.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isNpy, readNpyFile } from './npy-file.mjs';
import { isWav, readWav, writeWav } from './wav.mjs';

const MOST_CHANNELS = 64;
// Signed PCM's full scale.
const PEAKS = { int16: 2 ** 15, int32: 2 ** 31, float16: 1, float32: 1, float64: 1 };

function readNpyAudio(op, path) {
  const array = readNpyFile(op, path, [1, 2], '[frames] or [frames, channels]');
  // torchaudio and librosa put the channels first.
  const frames = array.shape[1] > Math.max(MOST_CHANNELS, array.shape[0]) ? array.T : array;
  const peak = PEAKS[frames.dtype];
  if (!peak) throw new Error(`the array is ${frames.dtype}; expected floats, int16 or int32`);
  return { samples: frames.to('float32').div(peak).toTypedArray(), channels: frames.shape[1] ?? 1 };
}

/**
 * Reads a WAV or .npy file, or a headerless dump of little-endian float32 as one channel.
 * An array is [frames, channels], unless its rows are longer than both 64 and their count: then
 * each row is a channel.
 * @returns {{ samples: Float32Array, channels: number, sampleRate?: number }} Only WAV has a rate.
 */
export function readAudioFile(op, path) {
  if (isNpy(path)) return op.scope(() => readNpyAudio(op, path));
  const bytes = readFileSync(path);
  if (isWav(bytes)) return readWav(bytes);
  // Any bytes read as floats, so only the name can say that they are.
  if (!/\.(f32|raw|bin)$/i.test(path)) {
    throw new Error(
      'expected a WAV file, an .npy file, or a float32 dump named *.f32, *.raw or *.bin',
    );
  }
  if (bytes.length % 4 !== 0) {
    throw new Error(`${bytes.length} bytes are not a whole number of float32 values`);
  }
  return { samples: new Float32Array(new Uint8Array(bytes).buffer), channels: 1 };
}

/** Writes a second of a fading stereo tone to a WAV file that lasts until the process ends. */
export function makeSampleFile() {
  const sampleRate = 8000;
  const samples = new Float32Array(2 * sampleRate);
  for (let frame = 0; frame < sampleRate; frame++) {
    const seconds = frame / sampleRate;
    const [level, phase] = [0.9 * Math.exp(-3 * seconds), 2 * Math.PI * 440 * seconds];
    samples.set([level * Math.cos(phase), level * Math.sin(phase)], 2 * frame);
  }
  const folder = mkdtempSync(join(tmpdir(), 'oplane-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const path = join(folder, 'tone.wav');
  writeFileSync(path, writeWav({ samples, channels: 2, sampleRate }));
  return path;
}
