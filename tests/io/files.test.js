// Sound files, in both directions. reference.py says where the fixtures come from.
import { createRuntime } from 'oplane';
import * as io from 'oplane/io';
import { expectEarlyRefusal } from '../support/refusal.js';
import { decode, describeAll, encode, FORMATS, readCases, writeCase } from './cases.js';
import * as forge from './forge.js';

const { theirs, foreign, accepted } = readCases();
const op = await createRuntime();
const threaded = await createRuntime({ threads: 2 });
afterAll(() => threaded.dispose());

const fileOf = (kind, title) =>
  decode(theirs.find((c) => c.kind === kind && c.title === title).file);

function unalignedAndShared(bytes) {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length + 4), 1, bytes.length);
  copy.set(bytes);
  return copy;
}

describe('what NumPy and safetensors wrote', () => {
  test.each(theirs)('$kind: $title', ({ kind, file, arrays }) => {
    const { read } = FORMATS[kind];
    expect(describeAll(read(op, decode(file).buffer))).toEqual(new Map(arrays));
    expect(describeAll(read(threaded, unalignedAndShared(decode(file))))).toEqual(new Map(arrays));
  });

  test('metadata, from the header alone', () => {
    const { file, options } = accepted.find(({ title }) => title === 'metadata');
    const bytes = Buffer.from(decode(file));
    for (const source of [
      bytes.subarray(0, 8 + bytes.readUInt32LE()),
      fileOf('safetensors', 'metadata'),
    ]) {
      const metadata = io.readSafetensorsMetadata(source);
      expect(Object.entries(metadata).sort()).toEqual(Object.entries(options.metadata).sort());
    }
    expect(io.readSafetensorsMetadata(fileOf('safetensors', 'everything'))).toEqual({});
  });

  test.each([
    ['npz', 'stored'],
    ['safetensors', 'everything'],
  ])('%s: __proto__ is only a name', (kind, title) => {
    const tensors = FORMATS[kind].read(op, fileOf(kind, title));
    expect(Object.getPrototypeOf(tensors)).toBe(Object.prototype);
    expect(Object.getOwnPropertyDescriptor(tensors, '__proto__').value.dtype).toBe('int16');
  });

  test.each([
    ['npz', 'labelled'],
    ['safetensors', 'float8'],
  ])("%s: 'names' passes over what oplane cannot hold", (kind, title) => {
    const read = (names) => FORMATS[kind].read(op, decode(foreign[title]), { names });
    expect(Object.entries(read(['x'])).map(([k, t]) => [k, t.toArray()])).toEqual([
      ['x', [0, 1, 2]],
    ]);
    expectEarlyRefusal(
      op,
      'INVALID_ARGUMENT',
      /"toString"; expected one of the file's: .*"x"/,
      () => read(['toString']),
    );
    expectEarlyRefusal(op, 'INVALID_ARGUMENT', 'an array of strings', () => read('x'));
  });
});

describe('what they read back equal', () => {
  const backwards = (t) => (t.ndim > 0 ? t.flip([-1]).clone().flip([-1]) : t);

  test.each(accepted)('$kind: $title', (each) => {
    const before = op.memory().tensors;
    expect(encode(writeCase(op, each))).toBe(each.file);
    expect(op.memory().tensors).toBeLessThanOrEqual(before);
    expect(encode(writeCase(threaded, each, backwards))).toBe(each.file);
  });
});

describe('what other programs write', () => {
  test.each([
    `{'descr': u'<i2', 'fortran_order': False, 'shape': (1L, 2L), }  \n`,
    `{"shape":(1,2,),"fortran_order":False,"descr":"=i2"}`,
    ` { 'fortran_order' : True ,\r\n\t'descr' : 'i2' , 'shape' : ( 1 , 2 ) }\0\0`,
  ])('the .npy header %j', (dict) => {
    expect(io.readNpy(op, forge.npy(dict, [1, 0, 0, 1])).toArray()).toEqual([[1, 256]]);
  });

  test('any byte but 0 is true', () => {
    const mask = io.readNpy(op, forge.npy(forge.dict('|b1', '(4,)'), [0, 1, 2, 255]));
    expect([...mask.data]).toEqual([0, 1, 1, 1]);
  });

  test('safetensors that are unaligned and out of order', () => {
    const header = {
      wide: { dtype: 'F64', shape: [], data_offsets: [3, 11] },
      half: { dtype: 'BF16', shape: [1], data_offsets: [1, 3] },
      none: { dtype: 'F32', shape: [0], data_offsets: [1, 1] },
      byte: { dtype: 'U8', shape: [1], data_offsets: [0, 1] },
      __metadata__: null,
    };
    const data = forge.join([7, 0xc0, 0x3f], Float64Array.of(Math.PI).buffer);
    const tensors = io.readSafetensors(op, forge.safetensors(header, data));
    expect(Object.values(tensors).map((t) => t.toArray())).toEqual([Math.PI, [1.5], [], [7]]);
  });
});

describe('memory', () => {
  const MIB = 2 ** 20;

  test('Fortran order is kept, as a view', () => {
    const tensor = io.readNpy(op, fileOf('npy', 'Fortran (2, 3, 4)'));
    expect([tensor.shape, tensor.strides]).toEqual([
      [4, 3, 2],
      [1, 4, 12],
    ]);
  });

  test.each([
    ['npy', {}],
    ['npz', {}],
    ['npz', { compress: true }],
    ['safetensors', {}],
  ])('%s %j is read into a heap with room for one copy', async (kind, options) => {
    const source = op.randint(0, 100, [5 * MIB], { dtype: 'uint8', seed: 1 });
    const file = FORMATS[kind].write({ '': source }, options);
    const small = await createRuntime({ maxMemory: 8 * MIB });
    const tensor = FORMATS[kind].read(small, file)[''];
    expect(Buffer.compare(tensor.data, source.data)).toBe(0);
    expect(small.memory().tensors).toBe(1);
    source.dispose();
  });

  test.each(['npz', 'safetensors'])('%s leaks nothing when the heap runs out', async (kind) => {
    const file = op.scope(() => FORMATS[kind].write({ a: op.ones([4]), b: op.ones([MIB]) }));
    const small = await createRuntime({ maxMemory: 2 * MIB });
    expectEarlyRefusal(small, 'OUT_OF_MEMORY', /^read\w+: /, () => FORMATS[kind].read(small, file));
  });

  test('the file may lie in the heap that reading it makes grow', async () => {
    const fresh = await createRuntime();
    const file = fresh.tensor(op.scope(() => io.writeNpy(op.ones([8 * MIB]))));
    const { heapBytes } = fresh.memory();
    expect(io.readNpy(fresh, file.data).sum().item()).toBe(8 * MIB);
    expect(fresh.memory().heapBytes).toBeGreaterThan(heapBytes);
  });
});

describe('refusals', () => {
  const x = op.ones([2]);

  test.each([
    ['npy', 'bfloat16', 'float32'],
    ['npy', 'complex32', 'complex64'],
    ['npz', 'bfloat16', 'float32'],
    ['npz', 'complex32', 'complex64'],
    ['safetensors', 'complex32', 'complex64'],
    ['safetensors', 'complex128', 'complex64'],
  ])('%s lacks %s, and takes %s', (kind, dtype, substitute) => {
    const tensor = x.to(dtype);
    const write = (t) => FORMATS[kind].write({ '': t });
    expectEarlyRefusal(op, 'UNSUPPORTED_DTYPE', `to('${substitute}')`, () => write(tensor));
    expect(FORMATS[kind].read(op, write(tensor.to(substitute)))[''].dtype).toBe(substitute);
  });

  test.each([
    [`readNpy: 'bytes' is "x.npy"`, () => io.readNpy(op, 'x.npy')],
    [`readNpy: 'op' is`, () => io.readNpy(new Uint8Array(8))],
    [`readNpz: 'bytes' is a Promise`, () => io.readNpz(op, Promise.resolve())],
    [`'maxBytes' is -1`, () => io.readNpz(op, new Uint8Array(8), { maxBytes: -1 })],
    [`writeNpy: 'tensor' is an array`, () => io.writeNpy([1])],
    [`writeNpz: 'tensors' is a Tensor`, () => io.writeNpz(x)],
    [`'tensors' is a Map`, () => io.writeNpz(new Map([['x', x]]))],
    [`'y' is 1; expected a tensor`, () => io.writeSafetensors({ x, y: 1 })],
    [`unknown option 'compressed'`, () => io.writeNpz({ x }, { compressed: true })],
    ['no NUL', () => io.writeNpz({ 'a\0b': x })],
    ['at most 65531 bytes', () => io.writeNpz({ ['é'.repeat(40_000)]: x })],
    ['NumPy would take "x.npy" for "x"', () => io.writeNpz({ x, 'x.npy': x })],
    ['half a surrogate pair', () => io.writeSafetensors({ '\ud800': x })],
    ['reserves the name', () => io.writeSafetensors({ __metadata__: x })],
    ['an object of strings', () => io.writeSafetensors({ x }, { metadata: { epoch: 3 } })],
    ['writeNpy: not possible inside op.plan', () => op.plan((t) => void io.writeNpy(t), [x])],
  ])('%s', (message, action) => expectEarlyRefusal(op, 'INVALID_ARGUMENT', message, action));

  test('a disposed tensor', () => {
    const gone = x.clone();
    gone.dispose();
    expectEarlyRefusal(op, 'DISPOSED', "writeNpz: 'gone' was disposed", () =>
      io.writeNpz({ x, gone }),
    );
  });
});
