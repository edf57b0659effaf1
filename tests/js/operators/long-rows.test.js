// Operators with a quicker way for long or dense input, against plain loops.
const { createRuntime } = require('oplane');
const { ENGINE_PLATFORMS } = require('../support/runtime');

const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  const whole = (shape, seed, dtype = 'float32') => op.randint(-9, 10, shape, { seed }).to(dtype);

  /** Rows far from zero, with NaN in none, some, the first half, nearly all and all of their places. */
  function gappyRows(length) {
    const shares = op.tensor([0, 0.3, 0, 0.99, 1]).unsqueeze(1);
    const gaps = op.rand([5, length], { seed: 1 }).lt(shares);
    const rows = op.randn([5, length], { seed: 2 }).add(1e4).maskedFill(gaps, NaN);
    return rows.indexPut([`2, :${length >> 1}`], NaN);
  }

  const OF_NUMBERS = {
    nanmax: (numbers) => numbers.reduce((a, b) => Math.max(a, b), numbers[0]),
    nanmin: (numbers) => numbers.reduce((a, b) => Math.min(a, b), numbers[0]),
    nanmean: mean,
    nanstd(numbers) {
      const centre = mean(numbers);
      return Math.sqrt(mean(numbers.map((x) => (x - centre) ** 2)));
    },
  };

  test.each(Object.entries(OF_NUMBERS))('%s, along rows and down columns', (name, of) => {
    for (const length of [3, 63, 64, 97, 20_011]) {
      const rows = gappyRows(length);
      const expected = rows.toNumbers().map((row) => Math.fround(of(row.filter((x) => x === x))));
      expect(rows[name]({ dim: 1 }).toNumbers()).toEqual(expected);
      expect(rows.T.clone()[name]({ dim: 0 }).toNumbers()).toEqual(expected);
    }
  });

  test.each(['float32', 'int32', 'float64', 'uint8'])('a planned outer product of %s', (dtype) => {
    const [x, y] = [whole([700], 1, dtype), whole([203], 2, dtype)];
    const products = x.toNumbers().flatMap((a) => y.toNumbers().map((b) => a * b));
    const plan = op.plan(op.outer, [x, y]);
    const result = plan.run().toTypedArray();
    plan.dispose();
    expect(
      Buffer.from(result.buffer).equals(Buffer.from(result.constructor.from(products).buffer)),
    ).toBe(true);
  });

  test('an infinity is a number, also in a long row of NaN', () => {
    const row = op.full([200], NaN).indexPut([77], -Infinity);
    const results = [row.nanmax(), row.nanmin(), row.neg().nanmin(), row.nanmean(), row.nanstd()];
    expect(results.map(Number)).toEqual([-Infinity, -Infinity, Infinity, -Infinity, NaN]);
  });

  test('kthvalue and nanmedian count NaN as the greatest value', () => {
    const row = gappyRows(5001).index(1);
    const { values, indices } = row.sort();
    for (const k of [1, 2500, 4999, 5001]) {
      const kth = row.kthvalue(k);
      expect([kth.values.item(), kth.indices.item()]).toEqual(
        [values, indices].map((all) => all.index(k - 1).item()),
      );
    }
    const numbers = row.toNumbers().filter((x) => x === x);
    expect(row.nanmedian().item()).toBe(numbers.sort((a, b) => a - b)[(numbers.length - 1) >> 1]);
  });

  test('trapezoid keeps small areas between samples that cancel', () => {
    const samples = Array.from({ length: 9001 }, (_, i) => (i % 2 ? -3e38 : 3e38));
    samples[5000] = Math.fround(3.000001e38);
    const y = op.tensor(samples);
    const area = samples[5000] - Math.fround(3e38);
    expect(op.trapezoid(y, { dx: 0.25 }).item()).toBe(area / 4);
  });

  test.each(['float32', 'int32'])('cross of dense %s triples', (dtype) => {
    for (const count of [1, 2, 4096, 4097, 9000]) {
      const [x, y] = [1, 2].map((seed) => whole([count, 3], seed, dtype));
      const others = y.toNumbers();
      const expected = x.toNumbers().map(([a, b, c], i) => {
        const [d, e, f] = others[i];
        return [b * f - c * e, c * d - a * f, a * e - b * d];
      });
      expect(x.cross(y).equal(op.tensor(expected, { dtype }))).toBe(true);
    }
  });

  test.each(['float16', 'float32', 'int8', 'int64'])('dot products of long %s rows', (dtype) => {
    const [x, y] = [1, 2].map((seed) => whole([2, 3, 300], seed, dtype));
    const expected = x.to('float64').mul(y.to('float64')).sum({ dim: 2 }).to('int64').to(dtype);
    expect(op.vecdot(x, y).toArray()).toEqual(expected.toArray());
    expect(op.einsum('ijk,ijk->ij', [x, y]).toArray()).toEqual(expected.toArray());
  });
});
