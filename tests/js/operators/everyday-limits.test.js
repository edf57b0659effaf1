// What composed operators do with very large sizes, a wider `out`, and counts that cannot be right.
const { createRuntime } = require('oplane');
const { expectRefusal } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

function planned(fn, ...shapes) {
  const inputs = shapes.map((shape) => op.ones([]).expand(shape));
  const plan = op.plan(fn, inputs);
  const { steps, workspaceSize } = plan;
  plan.dispose();
  return { steps: steps.length, workspaceSize };
}

test('cdist plans more differences than a tensor could hold, in few steps', () => {
  const batched = planned((a, b) => op.cdist(a, b), [64, 2, 768], [100_000, 768]);
  expect(batched.steps).toBeLessThan(20);
  const cubic = planned((a, b) => op.cdist(a, b, { p: 3 }), [100_000, 64], [512, 64]);
  expect(cubic.steps).toBeLessThan(20);
});

test('kron does not write out its factors at the size of its result', () => {
  expect(planned(op.kron, [1024, 1024], [1, 64]).workspaceSize).toBeLessThan(1e6);
  expect(op.kron(op.ones([0, 70_000]), op.ones([70_000, 1])).shape).toEqual([0, 70_000]);
});

test.each([
  ['vecdot', (x, options) => op.vecdot(x, x, options)],
  ['inner', (x, options) => op.inner(x, x, options)],
  ['tensordot', (x, options) => op.tensordot(x, x, { dims: 1, ...options })],
  ['einsum', (x, options) => op.einsum('i,i', [x, x], options)],
])('%s computes in a wider out', (_, product) => {
  const into = (dtype) => ({ out: op.empty([], { dtype }) });
  expect(product(op.tensor([300, 300], { dtype: 'float16' }), into('float32')).item()).toBe(
    180_000,
  );
  expect(product(op.tensor([100, -100], { dtype: 'int8' }), into('int32')).item()).toBe(20_000);
});

test('repeatInterleave refuses counts whose sum wraps, and counts a null outputSize itself', () => {
  const x = op.tensor([1, 2, 3]);
  const counts = op.tensor([2n ** 63n - 1n, 2n ** 63n - 1n, 5n]);
  expectRefusal(op, 'INVALID_ARGUMENT', () => x.repeatInterleave(counts, { outputSize: 3 }));
  expect(x.repeatInterleave([0, 2, 1], { outputSize: null }).toArray()).toEqual([2, 2, 3]);
});

test('only a field that is a list takes a list as its out', () => {
  const values = [op.empty([2]), op.empty([2], { dtype: 'int64' })];
  const x = op.ones([2]);
  expectRefusal(op, 'INVALID_ARGUMENT', () => x.sort({ out: { values, indices: [] } }));
});
