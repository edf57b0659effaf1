// The examples on .npy files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRuntime } from 'oplane';
import { readNpy, writeNpy } from 'oplane/io';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const op = await createRuntime();
const folder = temporaryFolder();

function run(example, name, content, ...args) {
  writeFileSync(join(folder, name), content);
  return command(folder, process.execPath, join(root, `js/examples/${example}.mjs`), name, ...args);
}

test('five-operators takes frames of PCM', () => {
  const frames = op.tensor(Int16Array.of(8192, -24576, 0, 24576), { shape: [2, 2] });
  const output = run('five-operators', 'a.npy', writeNpy(frames));
  expect(output).toMatch(/2 frames × 2 channels[^]*maskedSelect\): 2 values\n.*\[-0\.75, 0\.75\]/);
});

test('five-operators takes channels that come first', () => {
  const output = run('five-operators', 'a.npy', writeNpy(op.ones([2, 100])));
  expect(output).toMatch('100 frames × 2 channels');
});

test('detect-boxes takes the classes from the shape', () => {
  const output = op.tensor([10, 20, 4, 8, 0.125, 0.75], { shape: [1, 6, 1] });
  const boxes = run('detect-boxes', 'a.npy', writeNpy(output.to('float16')));
  expect(boxes).toBe('1 boxes\nclass 1, score 0.750: 8.0, 16.0, 12.0, 24.0\n');
  expect(() => run('detect-boxes', 'a.npy', writeNpy(op.ones([6])))).toThrow('has shape [6]');
  expect(() => run('detect-boxes', 'a.npy', writeNpy(op.ones([2, 6, 1])))).toThrow(
    'expected [1, 4',
  );
});

test('image-to-input reads and writes them', () => {
  const pixels = op.tensor(Uint8Array.of(1, 2, 3, 200, 100, 50), { shape: [1, 2, 3] });
  const ppm = Buffer.concat([Buffer.from('P6 2 1 255\n'), pixels.toTypedArray()]);
  run('image-to-input', 'a.ppm', ppm, 'input.f32');
  run('image-to-input', 'a.npy', writeNpy(pixels), 'input.npy');
  const input = readNpy(op, readFileSync(join(folder, 'input.npy')));
  expect(input.shape).toEqual([1, 3, 640, 640]);
  expect(
    readFileSync(join(folder, 'input.f32')).equals(new Uint8Array(input.toTypedArray().buffer)),
  ).toBe(true);
});

test('search-embeddings takes the width from the shape', () => {
  const rows = writeNpy(op.tensor([3, 4, 0, 2], { shape: [2, 2], dtype: 'float16' }));
  function search(name, query) {
    writeFileSync(join(folder, name), query);
    return run('search-embeddings', 'rows.npy', rows, name);
  }
  const found = 'row 1: 1.0000\nrow 0: 0.8000\n';
  expect(search('query.npy', writeNpy(op.tensor([0, 5], { dtype: 'float64' })))).toBe(found);
  expect(search('query.npy', writeNpy(op.tensor([1, 2, -1, 3], { shape: [2, 2] })))).toBe(found);
  expect(search('query.f32', Float32Array.of(0, 5))).toBe(found);
  expect(() => search('query.npy', writeNpy(op.ones([3])))).toThrow('width 3; expected 2');
  expect(() => search('query.npy', writeNpy(op.ones([1, 1, 2])))).toThrow(
    'query.npy: the array has shape [1, 1, 2]',
  );
});

test('view-volume takes integers, and needs no shape', () => {
  const volume = op.tensor(Int16Array.of(0, 0, 9, -1), { shape: [2, 1, 2] });
  expect(run('view-volume', 'a.npy', writeNpy(volume), '1', 'out.pam')).toBe('out.pam: 2 x 1\n');
  const image = readFileSync(join(folder, 'out.pam'));
  expect(image.subarray(-8).toString('hex')).toBe('ffffffff000000ff');
  const flat = writeNpy(op.ones([2, 2]));
  expect(() => run('view-volume', 'a.npy', flat, '0', 'out.pam')).toThrow('has shape [2, 2]');
});
