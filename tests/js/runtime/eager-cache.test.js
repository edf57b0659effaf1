// The cache that spares an eager call its planning.
const { createRuntime } = require('oplane');
const { ALL, valuesOf } = require('../support/dtypes');
const { HostTensor, show } = require('../support/host');
const { iota } = require('../support/runtime');

/** A runtime, and a function that tells whether a call on it had to be planned. */
async function watched() {
  let planned;
  const op = await createRuntime({ logger: (line) => (planned ||= /: planned/.test(line)) });
  const plans = (call) => {
    planned = false;
    op.scope(() => void call());
    return planned;
  };
  return { op, plans };
}

test('serves other tensors of the same layout, and nothing else', async () => {
  const { op, plans } = await watched();
  const rows = iota(op, [4, 4], 'int32');
  const [row, other, column] = [rows.select(0, 0), rows.select(0, 3), rows.select(1, 0)];
  const narrow = row.to('int8');
  expect(plans(() => row.bitwiseOr(1))).toBe(true);
  expect(plans(() => other.bitwiseOr(1))).toBe(false);
  for (const call of [
    () => row.bitwiseOr(2n),
    () => row.bitwiseOr(true),
    () => column.bitwiseOr(1),
    () => narrow.bitwiseOr(1),
    () => row.bitwiseOr_(1),
    () => row.bitwiseOr(1, { out: other }),
  ]) {
    expect([plans(call), plans(call)]).toEqual([true, false]);
  }
});

test('tells apart views of one layout by their place and their storage', async () => {
  const { op } = await watched();
  const [long, short] = [iota(op, [8], 'int32'), iota(op, [4], 'int32')];
  const window = (x, start) => x.narrow(0, start, 2).asStrided([5], [1]).toArray();
  for (let pass = 0; pass < 2; pass++) {
    expect(window(long, 0)).toEqual([0, 1, 2, 3, 4]);
    expect(window(long, 2)).toEqual([2, 3, 4, 5, 6]);
    expect(() => window(long, 4)).toThrow(/asStrided/);
    expect(() => window(short, 0)).toThrow(/asStrided/);
  }
});

test('serves a view that must copy, wherever its input lies', async () => {
  const { op, plans } = await watched();
  const matrix = iota(op, [4, 4], 'int32');
  const column = (i) => () => matrix.select(1, i).contiguous();
  expect([plans(column(0)), plans(column(1))]).toEqual([true, false]);
});

test('keeps a call that is in use, and forgets idle ones', async () => {
  const { op, plans } = await watched();
  const x = op.tensor([0n]);
  const often = () => x.bitwiseOr(-1n);
  often();
  for (let i = 0; i < 2000; i++) {
    expect([x.bitwiseOr(BigInt(i)).item(), plans(often)]).toEqual([BigInt(i), false]);
  }
  expect(plans(() => x.bitwiseOr(0n))).toBe(true);
});

test('serves other numbers, unless the operator chooses its method by them', async () => {
  const { op, plans } = await watched();
  const x = op.tensor([1, 2, 4]);
  const labels = op.tensor([1, 2, 4], { dtype: 'uint8' });
  const plansFor = (call, values) => values.map((value) => plans(() => call(value)));
  for (const call of [
    (value) => x.mul(value),
    (value) => op.sub(value, x),
    (value) => x.clamp({ min: -value, max: value }),
    (value) => x.clone().fill_(value),
    (value) => labels.eq(2 * value),
  ]) {
    expect(plansFor(call, [0.5, 1.5, 0.5])).toEqual([true, false, false]);
  }
  expect(plansFor((value) => x.pow(value), [0.5, 1.5, 0.5])).toEqual([true, true, false]);
  expect([0.5, 1.5].map((value) => x.mul(value).toArray())).toEqual([
    [0.5, 1, 2],
    [1.5, 3, 6],
  ]);
  expect([2, 258, 4].map((value) => labels.lt(value).toArray())).toEqual([
    [true, false, false],
    [true, true, true],
    [true, true, false],
  ]);
});

test('a refused number leaves the others as they were', async () => {
  const { op } = await watched();
  const x = op.tensor([0, 5, 9], { dtype: 'uint8' });
  expect(x.clamp({ min: 1, max: 8 }).toArray()).toEqual([1, 5, 8]);
  expect(() => x.clamp({ min: 6, max: 300 })).toThrow(/'max' is 300/);
  expect(x.clamp({ min: 1, max: 8 }).toArray()).toEqual([1, 5, 8]);
});

describe('numbers that change from call to call', () => {
  // Each kind starts with a value that every dtype holds, so that there is a plan to reuse.
  const WHOLE = [4, 1, 0, 2, -1, 3, 200, -129, 70001, 2 ** 40 + 1, 5];
  const FRACTIONS = [0.3, 0.5, NaN, -0, 1e-9, -2.5, 300.7, Infinity, 1e39, 1.25];
  const takesNumber = ({ type }) => ['Tensor', 'Scalar', 'Float'].includes(type);
  const isNeeded = ({ optional, fallback }) => !optional && !fallback;

  /** The exact values, or the error. Bytes would not do: a NaN's sign is the engine's choice. */
  function outcomeOf(op, action) {
    try {
      return op.scope(() => {
        const result = HostTensor.read(action());
        return `${result.dtype} ${Array.from(valuesOf(result), show)}`;
      });
    } catch (error) {
      return error.message.replace('plan.run: ', '');
    }
  }

  /** Calls with `x` as one parameter, and numbers as the others that `fills` picks. */
  function callWith(op, { name, parameters, function: isFunction }, x, place, fills, numbers) {
    const args = [];
    const options = parameters.some((each) => each.name === 'seed') ? { seed: 7 } : {};
    parameters.forEach((parameter, i) => {
      if (i !== place && !fills(parameter)) return;
      const value = i === place ? x : /mask|condition/.test(parameter.name) ? true : numbers(i);
      if (parameter.positional) args.push(value);
      else options[parameter.name] = value;
    });
    if (isFunction) return op[name](...args, options);
    const target = args.shift().clone();
    return target[`${name}_`](...args, options);
  }

  test.each(ALL)('give the values and errors of a new plan beside %s', async (dtype) => {
    const op = await createRuntime();
    const x = op.tensor([0, 1, 3, 100]).to(dtype);
    const operators = op.operators.filter(
      (operator) =>
        operator.returns === 'Tensor' &&
        (operator.function || operator.inPlace) &&
        operator.parameters.filter(isNeeded).every(takesNumber) &&
        operator.parameters.filter(takesNumber).length > 1,
    );
    let results = 0;
    for (const operator of operators) {
      const forms = [
        [0, isNeeded],
        [0, takesNumber],
        ...(operator.function ? [[1, isNeeded]] : []),
      ];
      for (const [place, fills] of forms) {
        for (const values of [WHOLE, FRACTIONS]) {
          const call = (turn) => () =>
            callWith(
              op,
              operator,
              x,
              place,
              fills,
              (i) => values[(turn * (1 + (i >> 1))) % values.length],
            );
          const eager = values.map((_, turn) => outcomeOf(op, call(turn)));
          const planned = values.map((_, turn) => outcomeOf(op, () => op.plan(call(turn)).run()));
          expect([operator.name, eager]).toEqual([operator.name, planned]);
          results += eager.filter((outcome) => !outcome.includes(':')).length;
        }
      }
    }
    expect(results).toBeGreaterThan(500);
  });
});
