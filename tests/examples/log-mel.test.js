import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createRuntime } from 'oplane';
import { readAudioFile } from '../../js/examples/audio-file.mjs';
import { planLogMel } from '../../js/examples/log-mel.mjs';
import { root } from '../../scripts/lib/process.mjs';

// From tests/reference/log_mel.py.
const recording = join(root, 'tests/fixtures/log-mel/sweep.wav');
const expectedFile = join(root, 'tests/fixtures/log-mel/sweep.f32');

const run = (path) =>
  spawnSync(process.execPath, [join(root, 'js/examples/log-mel.mjs'), path], { encoding: 'utf8' });

test.each(['simd128', 'scalar'])('matches PyTorch on %s', async (platform) => {
  const op = await createRuntime({ platform });
  const { samples, channels } = readAudioFile(op, recording);
  const audio = op.tensor(samples, { shape: [samples.length / channels, channels] });
  const spectrogram = planLogMel(op, audio).run();
  const expected = readAudioFile(op, expectedFile).samples;
  expect(spectrogram.shape).toEqual([80, 30]);
  const errors = spectrogram.toTypedArray().map((value, i) => Math.abs(value - expected[i]));
  expect(Math.max(...errors)).toBeLessThan(1e-4);
});

test.each([8000, 22050, 44100, 48000])(
  'a tone at %i Hz sampling looks as at 16 kHz',
  async (rate) => {
    const op = await createRuntime();
    const loudestBand = (sampleRate) => {
      const tone = op
        .arange(sampleRate / 2)
        .mul((2 * Math.PI * 1000) / sampleRate)
        .sin();
      const { values, indices } = planLogMel(op, tone, sampleRate)
        .run()
        .select(1, 20)
        .max({ dim: 0 });
      return [indices.item(), values.item()];
    };
    const [band, level] = loudestBand(16000);
    expect(loudestBand(rate)).toEqual([band, expect.closeTo(level, 2)]);
  },
);

test('the program takes a WAV file, and explains any other', () => {
  expect(run(recording)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('80 bands × 30 frames'),
  });
  expect(run(join(root, 'package.json'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('WAV'),
  });
});
