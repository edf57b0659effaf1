// Each bad file gets BAD_FILE with its cause, in a heap too small for any large allocation.
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { createRuntime } from 'oplane';
import { listNpz, openSafetensors, readNpz } from 'oplane/io';
import { expectEarlyRefusal } from '../support/refusal.js';
import { decode, FORMATS, readCases } from './cases.js';
import { dict, join, npy, safetensors, zip } from './forge.js';

const { foreign } = readCases();
const op = await createRuntime({ maxMemory: 2 ** 22 });

const expectBad = (kind) => async (message, file) => {
  expectEarlyRefusal(op, 'BAD_FILE', message, () => FORMATS[kind].read(op, file));
  if (kind !== 'safetensors') return;
  const readAll = ({ entries, read }) => Promise.all(entries.map(({ name }) => read(name)));
  const reading = openSafetensors(op, new Blob([file])).then(readAll);
  await expect(reading).rejects.toThrow(message);
  await expect(reading).rejects.toMatchObject({ code: 'BAD_FILE' });
};

const four = [1, 2, 3, 4];
const array = npy(dict('|u1', '(4,)'), four);
const member = { name: 'a.npy', data: array };
const entry = (start, end, more) => ({
  dtype: 'U8',
  shape: [end - start],
  data_offsets: [start, end],
  ...more,
});
const SOUND = {
  npy: array,
  npz: zip(member, { name: 'b.npy', data: array, method: 8 }),
  safetensors: safetensors({ a: entry(0, 4) }, four),
};

describe.each(Object.keys(FORMATS))('%s', (kind) => {
  test('cut off anywhere', async () => {
    const file = SOUND[kind];
    expect(Object.values(FORMATS[kind].read(op, file))[0].toArray()).toEqual(four);
    for (let end = 1; end < file.length; end++) {
      await expectBad(kind)(/truncated/, file.subarray(0, end));
    }
  });

  test.each([
    ['is empty', join()],
    ['Git LFS pointer', join('version https://git-lfs.github.com/spec/v1\n')],
    ['web page', join('\n<!DOCTYPE html><title>Not found</title>')],
    ['gzip', gzipSync(SOUND[kind])],
    ['pickle', join([0x80, 4, 0x95], 'and so on')],
    [/is not in the \S+ format/, join('1,2,3\n4,5,6\n')],
    ...Object.entries(SOUND)
      .filter(([other]) => other !== kind)
      .map(([other, file]) => [new RegExp(`use read${other}`, 'i'), file]),
  ])('another kind of file: %s', expectBad(kind));
});

test.each([
  ['Python objects', decode(foreign.objects)],
  ['"<U2": strings', decode(foreign.unicode)],
  ['"|S1": strings', decode(foreign.bytes)],
  ['structured array', decode(foreign.structured)],
  ["astype('int64')", decode(foreign.dates)],
  ['as NumPy saves bfloat16', decode(foreign.void)],
  ["astype('float64')", decode(foreign['long double'])],
  ['9 dimensions; expected at most 8', decode(foreign['rank 9'])],
  ['format version 4.0', npy(dict('|u1', '(4,)'), four, 4)],
  ['takes 4000000000 bytes, and there are 4', npy(dict('<f4', '(1000000000,)'), four)],
  ['takes 4294967300 bytes', npy(dict('|u1', '(4294967300,)'), four)],
  ['has bytes left over', npy(dict('|u1', '(3,)'), four)],
  ['too large for a tensor', npy(dict('|u1', '(0, 65536, 65536)'))],
  ['sizes below 2^53', npy(dict('|u1', `(0, ${'9'.repeat(400)})`))],
  ['found "-4"; expected a size', npy(dict('|u1', '(-4,)'), four)],
  ['found "*"', npy(dict('|u1', '(2 * 2,)'), four)],
  ['found "__import__"', npy(dict('|u1', "__import__('os').getpid()"))],
  ['the descr "<i3"', npy(dict('<i3', '()'))],
  ['expected True or False', npy(dict('|u1', '(4,)').replace('False', "'no'"), four)],
  ['header keys', npy("{'descr': '|u1', 'shape': (4,)}", four)],
  ['header keys', npy(dict('|u1', "(2,), 'shape': (4,)"), four)],
  ["expected ']'", npy("{'descr': [('a', [('b', '<f4')]")],
  ['malformed header', npy(`{'${"\\'".repeat(2 ** 18)}`, [], 2)],
  ['only padding', npy(`${dict('|u1', '(4,)')} + 1`, four)],
  ['expected at most 1048576', npy(dict('|u1', '(4,)').padEnd(2 ** 21), four, 2)],
])('npy: %s', expectBad('npy'));

describe('npz', () => {
  const deflated = { ...member, method: 8 };
  const zeros = Buffer.alloc(2 ** 21);
  const large = npy(dict('|u1', `(${zeros.length},)`), zeros);
  /** A member that starts as `size` zeros would, and is long enough to unpack to them. */
  function bomb(name, size) {
    const header = npy(dict('|u1', `(${size},)`));
    const start = deflateRawSync(join(header, zeros), { finishFlush: constants.Z_SYNC_FLUSH });
    const packed = join(start, Buffer.alloc(size / 1000));
    return { ...deflated, name, packed, size: header.length + size };
  }
  const miscounted = zip(member);
  miscounted[miscounted.length - 12] = 2;

  test.each([
    ['"notes.txt" is not in the .npy format', zip({ name: 'notes.txt', data: join('hi') })],
    [
      '"b.npy" is truncated',
      zip({ ...member, data: large }, { name: 'b.npy', data: array.subarray(0, -1) }),
    ],
    ['"b.npy" is damaged: its checksum', zip(member, { ...member, name: 'b.npy', crc: 1 })],
    ['checksum', zip({ ...deflated, crc: 1 })],
    ['two arrays named "a"', zip(member, member)],
    ['encrypted', zip({ ...member, flags: 1 })],
    ['compression method 12', zip({ ...member, method: 12 })],
    ['not valid UTF-8', zip({ ...member, name: [0xe9, 0x2e] })],
    ['does not hold 2 whole entries', miscounted],
    ['no member header at byte 4000000000', zip({ ...member, offset: 4e9 })],
    ['zip64 sizes are missing', zip({ ...member, size: 2 ** 32 - 1 })],
    ['claims a size of 1000000000', zip({ ...member, size: 1e9 })],
    ['claims a size of 1000000000', zip({ ...deflated, size: 1e9 })],
    ['overlaps the directory', zip({ ...member, size: 1e9, packedSize: 1e9 })],
    [
      '"a.npy" overlaps "b.npy"',
      zip({ ...deflated, packedSize: 90 }, { ...member, name: 'b.npy' }),
    ],
    ['overlaps another member', zip(member, { ...member, name: 'b.npy', offset: 0 })],
    ['unpacks to more than', zip({ ...deflated, packed: deflateRawSync(join(array, zeros)) })],
    ['unpacks to less than', zip({ ...deflated, packed: deflateRawSync(array.subarray(0, -1)) })],
    ['deflate stream is invalid', zip({ ...deflated, packed: join([7, 7, 7]) })],
    ['ended early', zip({ ...deflated, packed: join(deflateRawSync(array), zeros) })],
    ['zip bomb', zip(bomb('a', 2e9))],
    ['zip bomb', zip(...['a', 'b', 'c'].map((name) => bomb(name, 1e8)))],
  ])('%s', expectBad('npz'));

  test('headers count towards the limit, so that many long ones take little time', () => {
    const long = npy(dict('|S1', '(0,)').padEnd(2 ** 16), [], 2);
    const file = zip(member, ...[...'bcd'].map((name) => ({ ...deflated, name, data: long })));
    expectEarlyRefusal(op, 'BAD_FILE', 'zip bomb', () => readNpz(op, file, { maxBytes: 2 ** 17 }));
    expect(listNpz(file)).toHaveLength(4);
  });

  test("'maxBytes' moves the limit", () => {
    const file = zip({ ...deflated, data: large });
    const read = (maxBytes) => readNpz(op, file, { maxBytes });
    expectEarlyRefusal(op, 'BAD_FILE', "raise 'maxBytes'", () => read(large.length - 1));
    for (const maxBytes of [large.length, Infinity, undefined]) {
      expect(op.scope(() => read(maxBytes).a.size)).toBe(zeros.length);
    }
  });
});

const one = (more) => safetensors({ a: entry(0, 4, more) }, four);
const twice = `{"a":${JSON.stringify(entry(0, 4))},"\\u0061":${JSON.stringify(entry(0, 4))}}`;

test.each([
  ['"F8_E4M3"; save it as BF16 or F32', one({ dtype: 'F8_E4M3' })],
  ['header would take 18446744073709551615 bytes', join(Buffer.alloc(8, 255), '{}')],
  ['not valid JSON', safetensors('{"a":')],
  ['not valid UTF-8', safetensors([0x7b, 0xff, 0x7d])],
  ['expected a JSON object', safetensors('[]')],
  ['levels deep', safetensors(`{"a":${'['.repeat(1e6)}`)],
  ['the same name twice', safetensors(twice, four)],
  ['an object of strings', safetensors({ __metadata__: { epoch: 3 } })],
  ['the entry of "a" is null', safetensors({ a: null })],
  ['the dtype of "a" is missing', one({ dtype: undefined })],
  ['the dtype of "a" is "constructor"', one({ dtype: 'constructor' })],
  ['the shape of "a" is [-2,-2]', one({ shape: [-2, -2] })],
  ['the shape of "a" is [0.5,8]', one({ shape: [0.5, 8] })],
  ['takes 1000000000 bytes, and there are 4', one({ shape: [1e9] })],
  ['the data_offsets of "a" is [4,0]', one({ data_offsets: [4, 0] })],
  ['"a" ends at byte 1000000000', safetensors({ a: entry(0, 1e9) }, four)],
  ['"b" overlaps "a"', safetensors({ a: entry(0, 3), b: entry(2, 4) }, four)],
  ['"b" overlaps "a"', safetensors({ a: entry(0, 4), b: entry(0, 4) }, four)],
  ['the 2 bytes before "b"', safetensors({ a: entry(0, 1), b: entry(3, 4) }, four)],
  ['the last 2 bytes', safetensors({ a: entry(0, 2) }, four)],
])('safetensors: %s', expectBad('safetensors'));
