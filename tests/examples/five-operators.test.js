import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readWav, writeWav } from '../../js/examples/wav.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { temporaryFolder } from '../support/temporary-folder.js';

const bytes = (hex) => Buffer.from(hex.replaceAll(' ', ''), 'hex');

function chunk(tag, body, size = body.length) {
  const header = Buffer.from(tag.padEnd(8));
  header.writeUInt32LE(size, 4);
  return Buffer.concat([header, body, Buffer.alloc(body.length % 2)]);
}

function format(encoding, bits, { channels = 1, width = bits / 8, extension = '' } = {}) {
  const body = Buffer.alloc(16);
  body.writeUInt16LE(encoding, 0);
  body.writeUInt16LE(channels, 2);
  body.writeUInt32LE(8000, 4);
  body.writeUInt16LE(channels * width, 12);
  body.writeUInt16LE(bits, 14);
  return chunk('fmt ', Buffer.concat([body, bytes(extension)]));
}

const container = (tag, chunks) => chunk(tag, Buffer.concat([Buffer.from('WAVE'), ...chunks]));
const wav = (...chunks) => container('RIFF', chunks);
const data = (hex, size) => chunk('data', bytes(hex), size);

const pcm16 = format(1, 16);
const extensible = format(0xfffe, 32, {
  extension: '1600 2000 04000000 03000000 0000 1000 8000 00aa00389b71',
});
const padded24 = format(1, 24, { width: 4 });
const extensible24 = format(0xfffe, 32, {
  extension: '1600 1800 04000000 01000000 0000 1000 8000 00aa00389b71',
});
const rf64Sizes = chunk('ds64', bytes('0000000000000000 0400000000000000 0200000000000000'));
const tags = chunk('LIST', bytes('010203'));

describe('WAV files', () => {
  test.each([
    ['8-bit', wav(format(1, 8), data('c0 00'))],
    ['16-bit', wav(pcm16, data('0040 0080'))],
    ['24-bit', wav(format(1, 24), data('000040 000080'))],
    ['24 bits under their sign', wav(padded24, data('00004000 000080ff'))],
    ['24 bits under zeros', wav(padded24, data('00004000 00008000'))],
    ['24 bits over zeros', wav(padded24, data('00000040 00000080'))],
    ['24 valid bits of 32', wav(extensible24, data('00000040 00000080'))],
    ['20 bits in 3 bytes', wav(format(1, 20, { width: 3 }), data('000040 000080'))],
    ['16 bits in 4 bytes', wav(format(1, 16, { width: 4 }), data('00400000 0080ffff'))],
    ['32-bit', wav(format(1, 32), data('00000040 00000080'))],
    ['64-bit', wav(format(1, 64), data('0000000000000040 0000000000000080'))],
    ['float32', wav(format(3, 32), data('0000003f 000080bf'))],
    ['float64', wav(format(3, 64), data('000000000000e03f 000000000000f0bf'))],
    ['extensible', wav(extensible, data('0000003f 000080bf'))],
    ['odd-sized tags around the data', wav(tags, pcm16, tags, data('0040 0080'), tags)],
    ['data before the format', wav(data('0040 0080'), pcm16)],
    ['written to a pipe', wav(pcm16, data('0040 0080', 0xffffffff))],
    ['never finalised', Buffer.concat([wav(pcm16, data('')), bytes('0040 0080')])],
    ['RF64', container('RF64', [rf64Sizes, pcm16, data('0040 0080', 0xffffffff), tags])],
  ])('%s', (_, file) => {
    expect([...readWav(file).samples]).toEqual([0.5, -1]);
  });

  test('the header decides where quiet samples fit both ends of their slots', () => {
    const quiet = data('00010000 00ffffff');
    expect([...readWav(wav(padded24, quiet)).samples]).toEqual([2 ** -15, -(2 ** -15)]);
    expect([...readWav(wav(extensible24, quiet)).samples]).toEqual([2 ** -23, -(2 ** -23)]);
  });

  test.each([
    [/unclear where the 24-bit samples lie/, wav(padded24, data('01020304'))],
    [/unclear where the 24-bit samples lie/, wav(extensible24, data('01004000 010080ff'))],
    [/16-bit samples in 1-byte slots/, wav(format(1, 16, { width: 1 }), data('0040'))],
    [/32-bit samples in 8-byte slots/, wav(format(3, 32, { width: 8 }), data('00'.repeat(8)))],
    [/not a WAV/, Buffer.from('ID3')],
    [/cut short.*4 of 400/, wav(pcm16, data('0040 0080', 400))],
    [/no 'data'/, wav(pcm16)],
    [/no 'fmt '/, wav(data('0040'))],
    [/too short/, wav(chunk('fmt ', bytes('0100')), data('0040'))],
    [/no channels/, wav(format(1, 16, { channels: 0 }), data('0040'))],
    [/encoding 7 with 8 bits/, wav(format(7, 8), data('0040'))],
    [/big-endian/, container('RIFX', [])],
  ])('a bad one gives %s', (message, file) => {
    expect(() => readWav(file)).toThrow(message);
  });

  test('what is written reads back, clipped to full scale', () => {
    const layout = { channels: 2, sampleRate: 44100 };
    const audio = readWav(writeWav({ ...layout, samples: Float32Array.of(0.25, -3) }));
    expect(audio).toEqual({ ...layout, samples: Float32Array.of(0.25, -1) });
  });
});

describe('the five-operators example', () => {
  const folder = temporaryFolder();

  function runOn(name, content) {
    writeFileSync(join(folder, name), content);
    const example = join(root, 'js/examples/five-operators.mjs');
    return spawnSync(process.execPath, [example, name], { cwd: folder, encoding: 'utf8' });
  }

  test('takes a float32 dump through both phases', () => {
    const { stdout, stderr } = runOn('dump.f32', Float32Array.of(0.25, 1, -0.75, 0));
    expect(stderr).toBe('');
    expect(stdout).toMatch(/4 frames[^]*Phase 1[^]*log1p[^]*Phase 2/);
    expect(stdout).toMatch(/maskedSelect\): 2 values\n.*\[1, -0\.75\]/);
    expect(stdout).toMatch(/log1p\): 4 values\n.*\[0\.2231\d*, 0\.6931\d*, -1\.386\d*, 0\]/);
    expect(stdout).toMatch(/fill_\): 4 values\n.*\[0, 0, -0\.75, 0\]/);
  });

  test('takes a recording without samples', () => {
    expect(runOn('empty.wav', wav(pcm16, data(''))).stdout).toMatch(/fill_\): 0 values/);
  });

  test.each([
    ['song.mp3', /song\.mp3: expected a WAV file/],
    ['odd.f32', /odd\.f32: 3 bytes are not a whole number/],
  ])('refuses %s', (name, message) => {
    expect(runOn(name, 'ID3')).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });
});
