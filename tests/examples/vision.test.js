// Expected results come from tests/reference/vision_jobs.py.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createRuntime } from 'oplane';
import { planDetection } from '../../js/examples/detect-boxes.mjs';
import { planImageInput } from '../../js/examples/image-to-input.mjs';
import { readNetpbm } from '../../js/examples/netpbm.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { temporaryFolder } from '../support/temporary-folder.js';

const expected = JSON.parse(gunzipSync(readFileSync(join(root, 'tests/examples/vision.json.gz'))));
const ANCHORS = 8400;

const noise = (length) => Float32Array.from({ length }, (_, i) => (i * i * 31 + i * 7919) % 65521);
const pixelsOf = ([height, width, depth]) => Uint8Array.from(noise(height * width * depth));
const largestError = (got, wanted) => Math.max(...wanted.map((x, i) => Math.abs(got[i] - x)));

function detectorOutput() {
  const unit = noise(84 * ANCHORS).map((value) => value / 65536);
  return unit.map((value, i) => {
    if (i < 4 * ANCHORS) return i < 2 * ANCHORS ? value * 256 : value * 64 + 64;
    return value * 0.25 + (value > 0.999 ? unit[i % ANCHORS] * 0.5 : 0);
  });
}

describe.each(['simd128', 'scalar'])('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  test.each(expected.images)('a $shape image becomes an input of side $size', (image) => {
    const { shape, size, antialias, values } = image;
    const pixels = op.tensor(pixelsOf(shape), { shape });
    for (const [dtype, allowed] of Object.entries({ float32: 2e-6, float16: 1e-3 })) {
      const input = planImageInput(op, pixels, { size, antialias, dtype }).run();
      expect(input).toMatchObject({ dtype, shape: [1, 3, size, size] });
      expect(largestError(input.to('float32').toTypedArray(), values)).toBeLessThan(allowed);
    }
  });

  test('one plan decodes frames with no boxes and with many', () => {
    const output = op.zeros([1, 84, ANCHORS]);
    const plan = planDetection(op, output);
    expect(plan.run().boxes.shape).toEqual([0, 4]);

    output.data.set(detectorOutput());
    const { boxes, scores, classes } = plan.run();
    expect({
      boxes: boxes.toArray(),
      scores: scores.toArray(),
      classes: classes.toArray().map(Number),
    }).toEqual(expected.detection);
  });

  test('nms refuses late scores that turn out fewer than the boxes', () => {
    const inputs = [op.ones([3, 4]), op.tensor([1, 0, 1])];
    const plan = op.plan((boxes, x) => op.nms(boxes, x.maskedSelect(x.gt(0)), 0.5), inputs);
    expect(() => plan.run()).toThrow(/'scores' has shape \[2\]; expected \[3\]/);
  });
});

describe('Netpbm files', () => {
  test.each([
    ['a first pixel that is white space', 'P6 2 1 255\r\n\n\n\xff\xff\xff'],
    ['CR LF', 'P6\r\n# a comment\r\n2 1\r\n255\r\n\n\n\n\xff\xff\xff'],
    ['spaces at the ends of lines', 'P6 \n2 1 \n255  \n\n\n\n\xff\xff\xff'],
    ['a final newline', 'P6\n2 1\n255\n\n\n\n\xff\xff\xff\n'],
    ['text', 'P3\n2 1\n51\n2 2 2 # a comment\n51 51 51'],
    ['grey', 'P5\n2 1\n255\n\n\xff'],
    ['grey as text', 'P2\n2 1\n255\n10 255\n'],
    ['16 bits', 'P5\n2 1\n65535\n\x0a\x00\xff\xfe'],
    ['grey and alpha', 'P7\r\nWIDTH 2\r\nHEIGHT 1\r\nDEPTH 2\r\nMAXVAL 255\r\nENDHDR\r\n\na\xffa'],
  ])('%s', (_, text) => {
    expect(readNetpbm(Buffer.from(text, 'latin1'))).toEqual({
      bytes: Uint8Array.of(10, 10, 10, 255, 255, 255),
      shape: [1, 2, 3],
    });
  });
});

describe('as programs', () => {
  const folder = temporaryFolder();

  function run(example, content, ...more) {
    writeFileSync(join(folder, 'file'), content);
    const command = [join(root, 'js/examples', example), 'file', ...more];
    return spawnSync(process.execPath, command, { cwd: folder, encoding: 'utf8' });
  }

  test.each([
    ['PPM', 'P6\n# red\n2 1\n255\n', [255, 0, 0, 255, 0, 0]],
    ['PAM', 'P7\nWIDTH 2\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nENDHDR\n', [255, 0, 0, 9, 255, 0, 0, 9]],
  ])('image-to-input reads %s', (_, header, pixels) => {
    const file = Buffer.concat([Buffer.from(header), Buffer.from(pixels)]);
    expect(run('image-to-input.mjs', file, 'out.f32')).toMatchObject({ status: 0, stderr: '' });
    const result = readFileSync(join(folder, 'out.f32'));
    expect(result.readFloatLE(0)).toBeCloseTo((114 / 255 - 0.485) / 0.229, 5);
    expect(result.readFloatLE(4 * 320 * 640)).toBeCloseTo((1 - 0.485) / 0.229, 5);
  });

  test('detect-boxes reads a dump', () => {
    const { stdout } = run('detect-boxes.mjs', Float32Array.of(10, 20, 4, 6, 0.1, 0.75), '2');
    expect(stdout).toBe('1 boxes\nclass 1, score 0.750: 8.0, 17.0, 12.0, 23.0\n');
  });

  test.each([
    ['image-to-input.mjs', 'GIF89a', /not a PGM, PPM or PAM/],
    ['image-to-input.mjs', 'P6 2 2 255 abc', /3 samples do not make a 2 × 2 image/],
    ['image-to-input.mjs', 'P2 2 1 9 3 x', /sample 1 is not a number from 0 to 9/],
    ['detect-boxes.mjs', 'abc', /3 bytes are not float32 rows/],
  ])('%s refuses "%s"', (example, content, message) => {
    expect(run(example, content)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
  });
});
