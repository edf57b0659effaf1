// Holds reductions and scans to the bounds of docs/accuracy.md on huge, tiny, mixed, infinite and
// long lines, along every kind of dimension. tests/reference/hard_lines.py writes the true values.
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');
const { createRuntime } = require('oplane');
const { DTYPES } = require('../support/dtypes');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const FIXTURE = path.join(__dirname, '../../fixtures/hard-lines/lines.json.gz');
const LINES = JSON.parse(zlib.gunzipSync(fs.readFileSync(FIXTURE)).toString());

/** The sizes before and after the line's dimension. Longer lines get fewer neighbours. */
function surroundingsOf(length) {
  const shapes = [[1, 1]];
  shapes.push(length < 300_000 ? [1, 3] : [1, 2]);
  if (length < 5000) shapes.push([6, 1], [2, 7]);
  if (length < 20) shapes.push([1, 601]);
  return shapes;
}

function lineOf(op, { dtype, runs }) {
  const pieces = runs.map(([pattern, repeats]) => {
    const once = op.tensor(DTYPES[dtype].Storage.from(pattern, Number), { dtype });
    return once.expand([repeats, once.shape[0]]).flatten();
  });
  return op.cat(pieces);
}

/** The lines at even places are `line`, and the others are ones. */
function amongOnes(op, line, [outer, inner]) {
  const x = op.ones([outer, line.shape[0], inner], { dtype: line.dtype });
  const chosen = x.slice(0, 0, outer, 2).slice(2, 0, inner, 2);
  chosen.copy_(line.unsqueeze(1));
  return x;
}

function apply({ operator, p, expected }, x) {
  if ('at' in expected[0]) return x[operator](1);
  return x[operator]({ dim: 1, keepdim: true, ...(p && { p: Number(p) }) });
}

/** What is wrong with an element's parts, if anything. */
function problemWith(parts, { nearest, residual, ulp, ulps }) {
  const wanted = nearest.map(Number);
  if (ulp === undefined) return Object.is(parts[0], wanted[0]) ? '' : `${parts}, not ${wanted}`;
  const error = Math.max(...wanted.map((x, i) => Math.abs((parts[i] - x) / ulp - residual[i])));
  return error <= ulps ? '' : `${parts}, not ${wanted} (${error.toFixed(1)} ULP > ${ulps})`;
}

/** Of the first and the last line that `amongOnes` placed. */
function problemsWith(result, { expected }) {
  const [outer, , inner] = result.shape;
  const lastEven = (size) => (size - 1) & ~1;
  const lines = [
    [0, 0],
    [lastEven(outer), lastEven(inner)],
  ];
  return lines.flatMap(([slab, column]) => {
    const line = result.select(2, column).select(0, slab);
    return expected.map((truth) =>
      problemWith(line.select(0, truth.at ?? 0).toTypedArray(), truth),
    );
  });
}

const bitsOf = (tensor) => tensor.toTypedArray().map((x) => (Number.isNaN(x) ? NaN : x));
const haveSameBits = (a, b) => Buffer.from(bitsOf(a).buffer).equals(Buffer.from(bitsOf(b).buffer));

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  /** Calls `check(call, x)` for each call and surrounding, and gathers the problems it returns. */
  function problemsOf(entry, check, surroundings = surroundingsOf) {
    const problems = new Set();
    op.scope(() => {
      const line = lineOf(op, entry);
      for (const around of surroundings(line.shape[0])) {
        const x = amongOnes(op, line, around);
        for (const call of entry.calls) {
          for (const problem of op.scope(() => check(call, x)).filter(Boolean)) {
            problems.add(`${call.operator}(${call.p ?? ''}) of [${x.shape}]: ${problem}`);
          }
        }
      }
    });
    return [...problems];
  }

  test.each(LINES)('$dtype: $name', (entry) => {
    expect(problemsOf(entry, (call, x) => problemsWith(apply(call, x), call))).toEqual([]);
  });

  const shortOnly = (length) => (length < 400 ? surroundingsOf(length).slice(2) : []);

  test('fusion changes no bits', () => {
    const check = (call, x) => {
      const fused = op.plan((input) => apply(call, input.neg().neg()), [x]).run();
      return [haveSameBits(fused, apply(call, x)) ? '' : 'differs when fused'];
    };
    expect(LINES.flatMap((entry) => problemsOf(entry, check, shortOnly))).toEqual([]);
  });

  test('a line that is rescaled leaves its neighbours alone', () => {
    const check = (call, x) => {
      const neighbour = (input) => apply(call, input).select(0, 1);
      return [haveSameBits(neighbour(x), neighbour(op.onesLike(x))) ? '' : 'changes a neighbour'];
    };
    const twoSlabs = (length) => shortOnly(length).slice(0, 2);
    expect(LINES.flatMap((entry) => problemsOf(entry, check, twoSlabs))).toEqual([]);
  });
});
