// Mutates sound input. Only an OplaneError may come out, and nothing may leak or hang.
//   OPLANE_MUTATIONS=1000000 OPLANE_SEED=7 npm run test:js -- io/fuzz
import { runInNewContext } from 'node:vm';
import { createRuntime, OplaneError } from 'oplane';
import { listSafetensors, openSafetensors, readSafetensors } from 'oplane/io';
import { Dice } from '../reliability/support/dice.js';
import { lengthOf, report } from '../reliability/support/settings.js';
import { decode, describeAll, encode, FORMATS, readCases, readOddCases } from './cases.js';
import * as forge from './forge.js';

const RUNS = lengthOf('OPLANE_MUTATIONS', 2000);
const BATCH = 500;
const BATCH_TIMEOUT_MS = 30_000;

const NUMBERS = [
  '0',
  '1',
  '-1',
  '8',
  '65536',
  '2147483648',
  '4294967296',
  '9007199254740993',
  '1e400',
  '0.5',
];
const WORDS = [
  ...NUMBERS,
  ...'()[]{}:,\'"\\ -+>',
  '...',
  '::',
  'None',
  'True',
  'null',
  '__proto__',
];
const FIELDS = [
  '\0',
  '\xff',
  '\0\0\0\0',
  '\xff\xff',
  '\xff\xff\xff\x7f',
  '\xff'.repeat(4),
  '\xff'.repeat(8),
];

const { theirs, foreign } = readCases();
const files = [...theirs, ...readOddCases()];
const op = await createRuntime({ maxMemory: 2 ** 24 });

let dice;
beforeEach(() => void (dice = new Dice()));
const below = (count) => dice.below(count);
const pick = (items) => dice.pick(items);

// Input is text throughout, with a character for each byte.
const textOf = (bytes) => Buffer.from(bytes).toString('latin1');
const bytesOf = (text) => Buffer.from(text, 'latin1');

const overwrite = (tail, text) => text + tail.slice(text.length);
const EDITS = [
  (tail) => overwrite(tail, String.fromCharCode(tail.charCodeAt(0) ^ (1 << below(8)))),
  (tail) => overwrite(tail, String.fromCharCode(below(256))),
  (tail) => overwrite(tail, pick(FIELDS)),
  (tail) => overwrite(tail, pick(WORDS)),
  (tail) => tail.replace(/\d+/, pick(NUMBERS)),
  (tail) => pick(WORDS) + tail,
  (tail) => tail.slice(0, below(64)) + tail,
  (tail) => tail.slice(1 + below(8)),
  (tail) => tail.slice(0, below(tail.length)),
];

function mutate(text) {
  const at = below(text.length + 1);
  const edited = text.slice(0, at) + pick(EDITS)(text.slice(at));
  return below(2) ? edited : mutate(edited);
}

const samples = (kind) =>
  files.filter((c) => c.kind === kind && c.file.length < 8000).map((c) => textOf(decode(c.file)));
const NPY = [...samples('npy'), textOf(decode(foreign.structured))];
const NPZ = samples('npz');
const SAFETENSORS = [...samples('safetensors'), textOf(decode(foreign.float8))];
const INDICES = ['..., ::-1, 0:3', '1, None, -2:', ':, 1:-1:2', '-1,-1,-1', '3:0:-2, ...', ''];

/** Mutates only the header and mends its length, so that the parser behind that is reached. */
function mutateHeader(file, start, rebuild) {
  const end = start + bytesOf(file).readUInt16LE(start === 8 ? 0 : 8);
  return rebuild(bytesOf(mutate(file.slice(start, end).trimEnd())), bytesOf(file.slice(end)));
}
const mutateNpy = () =>
  below(2) ? bytesOf(mutate(pick(NPY))) : mutateHeader(pick(NPY), 10, forge.npy);
const mutatedMember = (name) => ({ name, data: mutateNpy(), method: pick([0, 8, 8, 12]) });
const mutateNpz = () =>
  below(4)
    ? bytesOf(mutate(pick(NPZ)))
    : forge.zip(...['a.npy', 'b'].slice(below(2)).map(mutatedMember));
const mutateSafetensors = () =>
  below(2)
    ? bytesOf(mutate(pick(SAFETENSORS)))
    : mutateHeader(pick(SAFETENSORS), 8, forge.safetensors);

const reader = (kind) => (file) => {
  const tensors = FORMATS[kind].read(op, file);
  const keys = Object.keys(tensors);
  for (const name of Object.getOwnPropertyNames(tensors)) {
    if (!keys.includes(name)) expect(() => tensors[name]).toThrow(OplaneError);
  }
  if (kind !== 'npy') {
    const readable = FORMATS[kind].list(file).filter(({ dtype }) => dtype);
    expect(readable.map(({ name }) => name).sort()).toEqual(keys.sort());
  }
  return Object.values(tensors);
};
const lister = (kind) => (file) => {
  for (const { dtype, problem } of FORMATS[kind].list(file)) expect(!dtype).toBe(!!problem);
  return [];
};
const cube = op.arange(60).reshape([3, 4, 5]);
function index(text) {
  const view = cube.index(text);
  // An index never repeats an element, nor leaves the tensor.
  const values = [...view.toTypedArray()];
  if (new Set(values.filter((value) => value >= 0 && value < 60)).size < values.length) {
    throw new Error(`the view holds ${values}`);
  }
  return [view];
}

test.each([
  ['npy', mutateNpy, reader('npy'), /BAD_FILE/],
  ['npz', mutateNpz, reader('npz'), /BAD_FILE/],
  ['safetensors', mutateSafetensors, reader('safetensors'), /BAD_FILE/],
  ['listNpz', mutateNpz, lister('npz'), /BAD_FILE/],
  ['listSafetensors', mutateSafetensors, lister('safetensors'), /BAD_FILE/],
  ['index', () => mutate(pick(INDICES)), index, /INVALID_ARGUMENT|INDEX_OUT_OF_RANGE/],
])('%s', (kind, generate, parse, codes) => {
  const live = ({ tensors, bytes } = op.memory()) => `${tensors} tensors of ${bytes} bytes`;
  const before = live();
  let refused = 0;

  function attempt(input) {
    const fault = (problem) =>
      new Error(
        `${problem}, on ${typeof input === 'string' ? JSON.stringify(input) : encode(input)}`,
      );
    try {
      for (const tensor of parse(input)) tensor.dispose();
    } catch (error) {
      if (!(error instanceof OplaneError && codes.test(error.code)))
        throw fault(`${error.code} ${error.stack}`);
      refused++;
    }
    if (live() !== before) throw fault(`${before} became ${live()}`);
  }
  function batch() {
    for (let run = 0; run < BATCH; run++) attempt(generate());
  }
  // Jest's own timeout cannot stop a loop that never yields.
  for (let run = 0; run < RUNS; run += BATCH) {
    runInNewContext('batch()', { batch }, { timeout: BATCH_TIMEOUT_MS });
  }
  report('OPLANE_MUTATIONS', { kind, runs: RUNS, refused });
  expect(refused).toBeGreaterThan(0.3 * RUNS);
  expect(refused).toBeLessThan(0.99 * RUNS);
});

test(
  'openSafetensors gives what readSafetensors gives',
  async () => {
    const codeOf = (error) => (error instanceof OplaneError ? error.code : Promise.reject(error));
    const whole = async (file) => op.scope(() => describeAll(readSafetensors(op, file)));
    async function ranged(file) {
      const { entries, read } = await openSafetensors(op, new Blob([file]));
      expect(entries).toEqual(listSafetensors(file));
      const readable = entries.filter(({ dtype }) => dtype);
      const wanted = readable.length > 0 ? readable : entries;
      const pairs = await Promise.all(wanted.map(async ({ name }) => [name, await read(name)]));
      const described = describeAll(Object.fromEntries(pairs));
      for (const [, tensor] of pairs) tensor.dispose();
      return described;
    }

    const before = op.memory().tensors;
    let refused = 0;
    for (let run = 0; run < RUNS; run++) {
      const file = mutateSafetensors();
      const expected = await whole(file).catch(codeOf);
      expect([encode(file), await ranged(file).catch(codeOf)]).toEqual([encode(file), expected]);
      if (expected === 'BAD_FILE') refused++;
    }
    expect(op.memory().tensors).toBe(before);
    expect(refused).toBeGreaterThan(0.3 * RUNS);
    expect(refused).toBeLessThan(0.99 * RUNS);
  },
  (RUNS / BATCH) * BATCH_TIMEOUT_MS,
);
