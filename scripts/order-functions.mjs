// Names a module's functions so that Binaryen, sorting them by name, puts each after those that it
// resembles. gzip looks only 32 KB back for repeats, and this order makes the download 4 % smaller.
//   node scripts/order-functions.mjs WASM      the link does this
import { readFileSync, writeFileSync } from 'node:fs';

const [CUSTOM_SECTION, IMPORT_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 2, 10, 1];
const HEADER_BYTES = 8;
// Functions resemble each other by the runs of this many bytes that they share.
const RUN_BYTES = 5;
const REACH_BYTES = 28_000;

/** Splits `bytes` into pieces that each follow their length, and with `hasIds` a byte before that. */
function* piecesOf(bytes, start, hasIds) {
  for (let at = start; at < bytes.length;) {
    const id = hasIds ? bytes[at++] : undefined;
    let length = 0;
    for (let shift = 0; shift === 0 || bytes[at - 1] > 127; shift += 7) {
      length |= (bytes[at++] & 127) << shift;
    }
    yield { id, content: bytes.subarray(at, (at += length)) };
  }
}

const leb128 = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >>> 7)]);
const sized = (content) => Buffer.concat([Buffer.from(leb128(content.length)), content]);
const section = (id, ...parts) => Buffer.concat([Buffer.of(id), sized(Buffer.concat(parts))]);

/** For each function, the numbers of its runs that others have too, and for each run a weight. */
function sharedRuns(bodies) {
  const numbers = new Map();
  const owners = [];
  const runs = bodies.map((body) => {
    const own = new Set();
    for (let at = 0; at + RUN_BYTES <= body.length; at++) {
      const run = body.readUIntLE(at, RUN_BYTES);
      if (!numbers.has(run)) numbers.set(run, owners.push(0) - 1);
      own.add(numbers.get(run));
    }
    for (const run of own) owners[run]++;
    return Int32Array.from(own);
  });
  return {
    runs: runs.map((own) => own.filter((run) => owners[run] > 1)),
    // A run that many have will be within reach in any order.
    weights: Float64Array.from(owners, (count) => 1 / Math.sqrt(count)),
  };
}

/** Takes next whichever function has the largest share of its runs in the bytes just placed. */
function orderByLikeness(bodies) {
  const { runs, weights } = sharedRuns(bodies);
  const placedAt = new Float64Array(weights.length).fill(-Infinity);
  let end = 0;
  const likeness = (own) => {
    let [near, all] = [0, Number.MIN_VALUE];
    for (let i = 0; i < own.length; i++) {
      const distance = (end - placedAt[own[i]]) / REACH_BYTES;
      if (distance < 1) near += weights[own[i]] * (1 - distance / 2);
      all += weights[own[i]];
    }
    return near / all;
  };

  const waiting = [...bodies.keys()];
  return bodies.map(() => {
    const scores = waiting.map((index) => likeness(runs[index]));
    const [next] = waiting.splice(scores.indexOf(Math.max(...scores)), 1);
    end += bodies[next].length;
    for (const run of runs[next]) placedAt[run] = end;
    return next;
  });
}

const path = process.argv[2];
const wasm = readFileSync(path);
const sections = [...piecesOf(wasm, HEADER_BYTES, true)].filter(({ id }) => id !== CUSTOM_SECTION);
const code = sections.find(({ id }) => id === CODE_SECTION).content;
const afterCount = code.findIndex((byte) => byte < 128) + 1;
const bodies = Array.from(piecesOf(code, afterCount, false), ({ content }) => content);

// Imported functions come first in the numbering.
const bare = sections.filter(({ id }) => id <= IMPORT_SECTION);
const header = wasm.subarray(0, HEADER_BYTES);
// Without the code, which this engine may not know how to compile.
const imported = WebAssembly.Module.imports(
  new WebAssembly.Module(
    Buffer.concat([header, ...bare.map(({ id, content }) => section(id, content))]),
  ),
);
const first = imported.filter(({ kind }) => kind === 'function').length;
const names = [];
orderByLikeness(bodies).forEach((index, place) => {
  const name = Buffer.from(`f${String(place).padStart(6, '0')}`);
  names[index] = Buffer.concat([Buffer.from(leb128(first + index)), sized(name)]);
});

const functionNames = section(FUNCTION_NAMES, Buffer.from(leb128(names.length)), ...names);
writeFileSync(
  path,
  Buffer.concat([
    header,
    ...sections.map(({ id, content }) => section(id, content)),
    section(CUSTOM_SECTION, sized(Buffer.from('name')), functionNames),
  ]),
);
