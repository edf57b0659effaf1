// openSafetensors, on files too large for memory. They are sparse, so they take no room on disk.
import { appendFileSync, closeSync, openAsBlob, openSync, writeFileSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { createRuntime } from 'oplane';
import { listSafetensors, openSafetensors, writeSafetensors } from 'oplane/io';
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { decode, describeAll, readCases } from './cases.js';
import { safetensors } from './forge.js';

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const [FIRST, LAST] = [
  [1, 2, 3, 4],
  [5, 6, 7, 8.5],
];

const folder = temporaryFolder();
const op = await createRuntime({ maxMemory: 8 * MIB });

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** A file of two small tensors, `gap` bytes apart. */
function sparseFile(gap) {
  const header = safetensors({
    __metadata__: { format: 'pt' },
    first: { dtype: 'F32', shape: [4], data_offsets: [0, 16] },
    gap: { dtype: 'I64', shape: [gap / 8], data_offsets: [16, 16 + gap] },
    last: { dtype: 'F32', shape: [2, 2], data_offsets: [16 + gap, 32 + gap] },
  });
  const path = saved(`${gap}.safetensors`, header);
  const file = openSync(path, 'r+');
  writeSync(file, Float32Array.from(FIRST), 0, 16, header.length);
  writeSync(file, Float32Array.from(LAST), 0, 16, header.length + 16 + gap);
  closeSync(file);
  return path;
}
const GAP = 2253 * MIB;
const LARGE = { '2.2 GiB': sparseFile(GAP), '4 GiB and a little': sparseFile(4 * GIB) };

const handles = [];
afterAll(() => Promise.all(handles.map((handle) => handle.close())));
const SOURCES = {
  Blob: openAsBlob,
  FileHandle: async (path) => handles[handles.push(await open(path)) - 1],
};

const expectRejection = (promise, code, message) =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringMatching(message) });

describe.each(Object.entries(SOURCES))('from a %s', (_, sourceOf) => {
  test('what safetensors wrote, all at once', async () => {
    const { file, arrays } = readCases().theirs.find(({ title }) => title === 'everything');
    const { entries, read } = await openSafetensors(op, await sourceOf(saved('all', decode(file))));
    expect(entries).toEqual(listSafetensors(decode(file)));
    const pairs = await Promise.all(entries.map(async ({ name }) => [name, await read(name)]));
    expect(describeAll(Object.fromEntries(pairs))).toEqual(new Map(arrays));
  });

  test.each(Object.entries(LARGE))(
    'a file of %s',
    async (_, path) => {
      const file = await openSafetensors(op, await sourceOf(path));
      expect(file.metadata).toEqual({ format: 'pt' });
      expect((await file.read('last')).flatten().toArray()).toEqual(LAST);
      await expectRejection(file.read('gap'), 'OUT_OF_MEMORY', /^openSafetensors: /);
      expect((await file.read('first')).toArray()).toEqual(FIRST);
    },
    300_000,
  );

  test('a tensor of several pieces, while the heap grows', async () => {
    const fresh = await createRuntime();
    const ramp = fresh.arange(5 * MIB + 1, { dtype: 'int32' });
    const file = await openSafetensors(
      fresh,
      await sourceOf(saved('ramp', writeSafetensors({ ramp }))),
    );
    const reading = file.read('ramp');
    fresh.empty([fresh.memory().heapBytes], { dtype: 'uint8' }).dispose();
    expect((await reading).eq(ramp).all().item()).toBe(true);
    fresh.dispose();
  });

  test('a file that is cut short after it was opened leaves no tensor behind', async () => {
    const bytes = op.scope(() => writeSafetensors({ x: op.ones([8]) }));
    const file = await openSafetensors(op, await sourceOf(saved('cut', bytes)));
    saved('cut', bytes.subarray(0, -1));
    const before = op.memory().tensors;
    await expectRejection(file.read('x'), 'BAD_FILE', /could not be read|has 31 of "x"'s 32 bytes/);
    expect(op.memory().tensors).toBeLessThanOrEqual(before);
  });

  test.each([4 * GIB, 8 * GIB + 1])('a file that lacks %i bytes is truncated', async (size) => {
    const header = safetensors({ x: { dtype: 'U8', shape: [size], data_offsets: [0, size] } });
    const opening = openSafetensors(op, await sourceOf(saved('header', header)));
    await expectRejection(opening, 'BAD_FILE', /^openSafetensors: the file is truncated: "x" ends/);
  });

  test('a large file with bytes left over', async () => {
    const path = sparseFile(3 * GIB);
    appendFileSync(path, 'more');
    await expectRejection(
      openSafetensors(op, await sourceOf(path)),
      'BAD_FILE',
      /the last 4 bytes/,
    );
  });
});

test('only the header and the tensor are read', async () => {
  const handle = await SOURCES.FileHandle(LARGE['2.2 GiB']);
  let count = 0;
  const slice = (start, end) => ({
    size: end - start,
    async arrayBuffer() {
      count += end - start;
      return (await handle.read(new Uint8Array(end - start), 0, end - start, start)).buffer.buffer;
    },
  });
  const file = await openSafetensors(op, { size: (await handle.stat()).size, slice });
  expect((await file.read('last')).flatten().toArray()).toEqual(LAST);
  expect(count).toBeLessThan(400);
});

test('a Blob whose offsets are signed, as in Node 20.12, is never sliced past 2 GiB', async () => {
  const blob = await openAsBlob(LARGE['2.2 GiB']);
  function slice(start, end) {
    if (start >= 2 * GIB) throw new Error('Node would abort');
    return end < 2 * GIB ? blob.slice(start, end) : new Blob([]);
  }
  // The same bytes as the Blob's own stream, without the seconds that reading the gap takes.
  async function* pieces() {
    const gapStart = blob.size - 16 - GAP;
    yield new Uint8Array(await blob.slice(0, gapStart).arrayBuffer());
    yield* Array(GAP / MIB).fill(new Uint8Array(MIB));
    yield new Uint8Array(await blob.slice(gapStart + GAP).arrayBuffer());
  }
  const stream = () => ReadableStream.from(pieces());
  const file = await openSafetensors(op, { size: blob.size, slice, stream });
  expect((await file.read('last')).flatten().toArray()).toEqual(LAST);
});

test('any byte but 0 is true', async () => {
  const bytes = safetensors(
    { m: { dtype: 'BOOL', shape: [3], data_offsets: [0, 3] } },
    [0, 2, 255],
  );
  const file = await openSafetensors(op, new Blob([bytes]));
  expect([...(await file.read('m')).data]).toEqual([0, 1, 1]);
});

test('refusals', async () => {
  const file = await openSafetensors(op, await openAsBlob(LARGE['2.2 GiB']));
  for (const [message, call] of [
    [/'op' is a Blob/, () => openSafetensors(new Blob([]))],
    [/'blob' is "x.safetensors"; expected a Blob/, () => openSafetensors(op, 'x.safetensors')],
    [/'blob' is a Promise/, () => openSafetensors(op, Promise.resolve())],
    [/'blob' is a Uint8Array/, () => openSafetensors(op, new Uint8Array(8))],
    [/'name' is "x"; expected one of the file's: "first"/, () => file.read('x')],
    [/'name' is undefined; expected a string/, () => file.read()],
  ]) {
    await expectRejection(call(), 'INVALID_ARGUMENT', message);
  }
});

describe.each([false, true])('in Chromium, isolated: %s', (isolated) => {
  const openPage = browse(root, { isolated });

  test.each(Object.entries(LARGE))('a chosen File of %s', async (_, path) => {
    const page = await openPage('/tests/interop/page/index.html');
    const kit = await page.waitForFunction(() => globalThis.kit);
    const chooser = await page.evaluateHandle(() => {
      const { document } = globalThis;
      return document.body.appendChild(
        Object.assign(document.createElement('input'), { type: 'file' }),
      );
    });
    await chooser.setInputFiles(path);
    const values = await page.evaluate(
      async ([{ op, openSafetensors }, { files }]) => {
        const file = await openSafetensors(op, files[0]);
        return (await file.read('last')).flatten().toArray();
      },
      [kit, chooser],
    );
    expect(values).toEqual(LAST);
  });
});
