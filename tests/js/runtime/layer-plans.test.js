// How the elementwise work after a layer joins its step.
const { createRuntime } = require('oplane');

let runtimes;
beforeAll(async () => {
  const options = [{}, { threads: 3 }, { platform: 'scalar' }];
  runtimes = await Promise.all(options.map(createRuntime));
});
afterAll(() => runtimes.forEach((op) => op.dispose()));

const bytesOf = (result) =>
  Buffer.concat([result].flat().map((tensor) => Buffer.from(tensor.toTypedArray().buffer)));

/** The operators, with seeded tensors that are the same on every platform. */
function kitOf(op, dtype = 'float32') {
  const draw = (...shape) => op.rand(shape, { seed: shape.length }).sub(0.5).to(dtype);
  const [mean, variance, bias] = [draw(24), draw(24).abs(), draw(24).neg()];
  const [dense, depthwise, pointwise] = [draw(24, 24, 3, 3), draw(24, 1, 3, 3), draw(24, 24, 1, 1)];
  return {
    op,
    x: draw(2, 24, 37, 41),
    matrix: draw(41, 41),
    dense,
    conv: (x) => op.conv2d(x, dense, { padding: 1, bias }),
    depthwise: (x) => op.conv2d(x, depthwise, { padding: 'same', groups: 24 }),
    pointwise: (x) => op.conv2d(x, pointwise),
    norm: (x) => op.batchNorm(x, mean, variance, { weight: bias, bias: mean }),
  };
}

// The function, the operators that share a step with its first, and its steps over whole tensors.
// prettier-ignore
const CASES = {
  'a residual block': [(x, k) => k.norm(k.conv(x)).relu().add(x), 'conv2d batchNorm relu add', 1],
  'an inverted residual': [
    (x, k) => k.norm(k.pointwise(k.norm(k.depthwise(x)).relu6())).add(x), 'conv2d batchNorm relu6', 2],
  'an activation that reads twice': [(x, k) => k.conv(x).hardswish(), 'conv2d hardswish', 1],
  'a layer of a transformer': [
    (x, k) => k.op.linear(x, k.matrix, { bias: k.matrix.select(0, 0) }).gelu().add(x), 'linear gelu add', 1],
  'a pool': [(x) => x.maxPool2d(3, { stride: 1, padding: 1 }).sub(x), 'maxPool2d sub', 1],
  'the heads of attention, joined': [
    (x, k) => k.op.scaledDotProductAttention(x, x, x).transpose(1, 2).reshape([2, 37, -1]),
    'scaledDotProductAttention', 1],
  'a change of layout': [(x, k) => k.conv(x).relu().permute([0, 2, 3, 1]).contiguous(), 'conv2d relu', 1],
  'two layers into one sum': [(x, k) => k.conv(x).add(k.pointwise(x)), 'conv2d', 2],
  'a result that is needed twice': [(x, k) => ((y) => [y, y.relu()])(k.depthwise(x)), 'conv2d', 2],
  'a part of a result': [(x, k) => k.depthwise(x).index(':, 1:').relu(), 'conv2d', 2],
};

describe.each(Object.entries(CASES))('%s', (_, [fn, joined, passes]) => {
  test.each(['float32', 'float16'])('gives the bits of the eager calls in %s', (dtype) => {
    const [alone, threaded] = runtimes.map((op) =>
      op.scope(() => {
        const kit = kitOf(op, dtype);
        const plan = op.plan((x) => fn(x, kit), [kit.x]);
        const planned = bytesOf(plan.run());
        plan.dispose();
        expect(planned.equals(bytesOf(fn(kit.x, kit)))).toBe(true);
        return planned;
      }),
    );
    expect(threaded.equals(alone)).toBe(true);
  });

  test(`takes ${passes} passes`, () => {
    const kit = kitOf(runtimes[0]);
    const steps = kit.op.plan((x) => fn(x, kit), [kit.x]).steps;
    const large = steps.filter(({ shape }) => shape.reduce((a, b) => a * b) > 1000);
    expect(large).toHaveLength(passes);
    expect(large[0].ops).toEqual(expect.arrayContaining(joined.split(' ')));
  });
});

test.each([
  ['the step writes what the layer reads', (x, k) => x.add_(k.conv(x))],
  ['the input changes between the two', (x, k) => ((y) => (x.mul_(2), y.add(x)))(k.conv(x))],
  ['the weights change between the two', (x, k) => ((y) => (k.dense.neg_(), y.relu()))(k.conv(x))],
  ['the step works in place', (x, k) => x.clone().add_(k.conv(x))],
])('a plan does what the calls do where %s', (_, fn) => {
  const [op] = runtimes;
  const [planned, eager] = [kitOf(op), kitOf(op)];
  const plan = op.plan((x) => fn(x, planned), [planned.x]);
  for (let run = 0; run < 2; run++) expect(plan.run().equal(fn(eager.x, eager))).toBe(true);
});

test("a run's `out` may be the layer's input", () => {
  const kit = kitOf(runtimes[0]);
  const fn = (x) => kit.conv(x).relu();
  const expected = fn(kit.x);
  expect(kit.op.plan(fn, [kit.x]).run({ out: kit.x }).equal(expected)).toBe(true);
});

test('the workspace holds neither all the windows nor all the scores', () => {
  const [op] = runtimes;
  const image = op.empty([1, 16, 1000, 1000]);
  for (const filters of [1, 64]) {
    const weight = op.empty([filters, 16, 7, 7]);
    expect(op.plan((x) => op.conv2d(x, weight).relu(), [image]).workspaceSize).toBeLessThan(
      2 ** 19,
    );
  }
  const tokens = op.empty([1, 4, 8192, 64]);
  const attnMask = op.empty([8192, 1], { dtype: 'bool' }).expand([8192, 8192]);
  const attend = (x) => op.scaledDotProductAttention(x, x, x, { attnMask });
  expect(op.plan(attend, [tokens]).workspaceSize).toBeLessThan(2 ** 17);
});
