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

/** For each function, its runs that others have too. A run lists its owners, which are not yet placed. */
function sharedRuns(bodies) {
  const byBytes = new Map();
  const runs = bodies.map((body, index) => {
    const own = new Set();
    for (let at = 0; at + RUN_BYTES <= body.length; at++) {
      const bytes = body.readUIntLE(at, RUN_BYTES);
      if (!byBytes.has(bytes)) byBytes.set(bytes, { owners: [], weight: 0, placedAt: -1 });
      own.add(byBytes.get(bytes));
    }
    for (const run of own) run.owners.push(index);
    return [...own];
  });
  // A run that many have will be within reach in any order.
  for (const run of byBytes.values()) run.weight = 1 / Math.sqrt(run.owners.length);
  return runs.map((own) => own.filter(({ owners }) => owners.length > 1));
}

/**
 * Takes next whichever function has the largest share of its runs in the bytes just placed. A run
 * counts for less the further back it lies, down to half at the end of the reach.
 */
function orderByLikeness(bodies) {
  const runs = sharedRuns(bodies);
  const totals = runs.map((own) => own.reduce((sum, { weight }) => sum + weight, 1e-9));
  // Over each function's runs within reach: their weights, and those times their positions.
  const [weights, moments] = [0, 1].map(() => new Float64Array(bodies.length));
  function move(run, to) {
    const { owners, weight, placedAt } = run;
    const gained = weight * (Number(to >= 0) - Number(placedAt >= 0));
    const moved = weight * (Math.max(to, 0) - Math.max(placedAt, 0));
    for (const owner of owners) {
      weights[owner] += gained;
      moments[owner] += moved;
    }
    run.placedAt = to;
  }

  let end = 0;
  const likeness = (index) =>
    (weights[index] - (weights[index] * end - moments[index]) / (2 * REACH_BYTES)) / totals[index];
  const waiting = [...bodies.keys()];
  const withinReach = [];
  return bodies.map(() => {
    const scores = waiting.map(likeness);
    const [next] = waiting.splice(scores.indexOf(Math.max(...scores)), 1);
    end += bodies[next].length;
    for (const run of runs[next]) {
      run.owners.splice(run.owners.indexOf(next), 1);
      move(run, end);
    }
    withinReach.push([next, end]);
    while (end - withinReach[0][1] >= REACH_BYTES) {
      const [passed, at] = withinReach.shift();
      for (const run of runs[passed]) if (run.placedAt === at) move(run, -1);
    }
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
