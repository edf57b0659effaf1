// A member that no tensor can hold costs only itself. odd_members.py wrote the fixtures.
import { createRuntime } from 'oplane';
import { listNpz, listSafetensors, openSafetensors, readNpz, readSafetensors } from 'oplane/io';
import { expectEarlyRefusal } from '../support/refusal.js';
import { decode, FORMATS, readCases, readOddCases } from './cases.js';
import { dict, join, npy, safetensors, zip } from './forge.js';

const op = await createRuntime({ maxMemory: 2 ** 22 });
const cases = readOddCases().map((each) => ({ ...each, file: decode(each.file) }));

const entriesOf = (members) =>
  members.map(({ name, dtype, shape, problem }) => ({
    name,
    ...(shape && { shape }),
    ...(dtype ? { dtype } : { problem: expect.stringContaining(problem) }),
  }));
const valuesOf = (tensors) => Object.entries(tensors).map(([name, t]) => [name, t.toArray()]);
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_, v) => (typeof v === 'bigint' ? Number(v) : v)));

describe.each(cases)('$kind: $title', ({ kind, file, members }) => {
  const { read, list } = FORMATS[kind];
  const sound = members.filter(({ dtype }) => dtype);
  const odd = members.find(({ problem }) => problem);

  test('the rest is read, and the odd member throws', () => {
    const tensors = op.scope(() => read(op, file));
    expect(plain(valuesOf(tensors))).toEqual(sound.map(({ name, values }) => [name, values]));
    expectEarlyRefusal(op, 'BAD_FILE', odd.problem, () => tensors[odd.name]);
    expect(() => tensors[odd.name]).toThrow(new RegExp(`^read${kind}: .*"${odd.name}`, 'i'));
  });

  test("in 'names' it throws at once", () => {
    const names = [sound[0].name, odd.name];
    expectEarlyRefusal(op, 'BAD_FILE', odd.problem, () => read(op, file, { names }));
  });

  test('it is listed with its problem', () => {
    expect(list(file).map((entry) => Object.keys(entry).sort())).toEqual(
      entriesOf(members).map((entry) => Object.keys(entry).sort()),
    );
    expect(list(file)).toEqual(entriesOf(members));
  });
});

test.each(cases.filter(({ kind }) => kind === 'safetensors'))(
  'openSafetensors passes over $title',
  async ({ file, members }) => {
    const { entries, read } = await openSafetensors(op, new Blob([file]));
    expect(entries).toEqual(entriesOf(members));
    for (const { name, values, problem } of members) {
      const expected = { code: 'BAD_FILE', message: expect.stringContaining(problem ?? '') };
      if (problem) await expect(read(name)).rejects.toMatchObject(expected);
      else expect((await read(name)).toArray()).toEqual(values);
    }
  },
);

test.each(readCases().theirs.filter(({ kind }) => kind !== 'npy'))(
  'a sound $kind file is listed: $title',
  ({ kind, file, arrays }) => {
    const listed = FORMATS[kind].list(decode(file)).map(({ name, ...rest }) => [name, rest]);
    const expected = arrays.map(([name, { dtype, shape }]) => [name, { dtype, shape }]);
    expect(new Map(listed)).toEqual(new Map(expected));
  },
);

describe('npz', () => {
  const x = { name: 'x.npy', data: npy(dict('|u1', '(2,)'), [1, 2]) };
  const labels = { name: 'odd.npy', data: npy(dict('|S1', '(2,)'), 'ab') };

  test('an unreadable member named `then` does not make the result a promise', async () => {
    const arrays = await readNpz(op, zip({ ...labels, name: 'then.npy' }, x));
    expect(valuesOf(arrays)).toEqual([['x', [1, 2]]]);
  });

  test.each([
    ['is encrypted', { ...x, name: 'odd.npy', flags: 1 }],
    ['method 93 (Zstandard)', { ...x, name: 'odd.npy', method: 93, size: 1e9 }],
    ['not valid UTF-8', { ...x, name: join([0x94], 'l.npy') }],
    ['the descr "<i3"', { name: 'odd.npy', data: npy(dict('<i3', '()'), 'abc') }],
    ['float8', { name: 'odd.npy', data: npy(dict('<f1', '()'), 'a') }],
    ['too large for a tensor', { name: 'odd.npy', data: npy(dict('|u1', '(0, 65536, 65536)')) }],
    ['expected at most 1048576', { name: 'odd.npy', data: npy(' '.repeat(2 ** 21), [], 2) }],
  ])('a member with the problem "%s"', (problem, member) => {
    expect(valuesOf(readNpz(op, zip(member, x)))).toEqual([['x', [1, 2]]]);
    expect(listNpz(zip(member, x))[0].problem).toContain(problem);
    expectEarlyRefusal(op, 'BAD_FILE', problem, () => readNpz(op, zip(member)));
  });

  test("an odd member does not count towards 'maxBytes'", () => {
    const long = { ...labels, data: npy(dict('|S1000', '(1000,)'), Buffer.alloc(1e6)), method: 8 };
    expect(valuesOf(readNpz(op, zip(long, x), { maxBytes: 1000 }))).toEqual([['x', [1, 2]]]);
  });

  test('damage does not pass for oddness', () => {
    const file = zip(x, { name: 'y.npy', data: npy(dict('<i4', '()'), [1, 0, 0, 0]) });
    const flipped = (at, bit) => file.map((byte, i) => (i === at ? byte ^ bit : byte));
    const entry = file.lastIndexOf('PK\x01\x02');
    for (const [message, damaged] of [
      // To '<a4', a string of the same size.
      ['"y.npy" is damaged: its checksum', flipped(file.indexOf('<i4') + 1, 8)],
      ['"y.npy" is not in the .npy format', flipped(file.lastIndexOf('NUMPY'), 1)],
      ['disagree on how it is packed', flipped(entry + 8, 1)],
      ['disagree on how it is packed', flipped(entry + 10, 4)],
    ]) {
      expectEarlyRefusal(op, 'BAD_FILE', message, () => readNpz(op, damaged));
    }
  });

  test('the result can be copied and written, whatever the odd member is named', () => {
    for (const name of ['odd', '__proto__']) {
      const tensors = readNpz(op, zip({ ...labels, name: `${name}.npy` }, x));
      expect(Object.keys({ ...tensors })).toEqual(['x']);
      expect(Object.getPrototypeOf(tensors)).toBe(Object.prototype);
      expect(Object.keys(readNpz(op, FORMATS.npz.write(tensors)))).toEqual(['x']);
      expect(() => tensors[name]).toThrow('strings');
    }
  });
});

describe('safetensors', () => {
  const header = {
    packed: { dtype: 'F4', shape: [4], data_offsets: [0, 2] },
    future: { dtype: 'Q3_K', shape: [1], data_offsets: [2, 3] },
    x: { dtype: 'I8', shape: [], data_offsets: [3, 4] },
  };

  test('any unknown dtype is passed over', () => {
    const tensors = readSafetensors(op, safetensors(header, [0, 0, 0, 9]));
    expect(valuesOf(tensors)).toEqual([['x', 9]]);
    expectEarlyRefusal(op, 'BAD_FILE', '"future" is "Q3_K"; expected one of', () => tensors.future);
  });

  test('the header alone can be listed, but not a part of the data', () => {
    expect(listSafetensors(safetensors(header)).map(({ name }) => name)).toEqual(
      Object.keys(header),
    );
    expectEarlyRefusal(op, 'BAD_FILE', /^listSafetensors: the file is truncated/, () =>
      listSafetensors(safetensors(header, [0])),
    );
  });
});
