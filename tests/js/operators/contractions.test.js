// What the references cannot show of einsum, cdist and their like: cost, size and messages.
const { createRuntime } = require('oplane');
const { expectRefusal, iota } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

/** A tensor that takes no memory. */
const ones = (shape, dtype = 'float32') => op.ones([], { dtype }).expand(shape);

function workspaceOf(action) {
  const plan = op.plan(action);
  const { workspaceSize } = plan;
  plan.dispose();
  return workspaceSize;
}

describe('einsum', () => {
  const N = 1000;
  const workspaceFor = (equation, shapes) => {
    const operands = shapes.map((shape) => op.empty(shape));
    return workspaceOf(() => op.einsum(equation, operands));
  };
  const square = [N, N];

  // Any other order makes a matrix of 4 MB.
  test.each([
    ['ij,jk,k->i', [square, square, [N]]],
    ['ij,jk,k->i', [[N, N + 1], [N + 1, N], [N]]],
    ['i,k,ij,jk->', [[N], [N], square, square]],
    [
      'ij,jk,kl->il',
      [
        [N, 2],
        [2, N],
        [N, 2],
      ],
    ],
    ['ab,cd,ef,bc,de,fg,gh,h->a', [...Array(7).fill(square), [N]]],
    ['ij,kl->', [square, square]],
  ])('%s takes an order that keeps its products small', (equation, shapes) => {
    expect(workspaceFor(equation, shapes)).toBeLessThan(N * N);
  });

  test('two matrices make the steps of matmul', () => {
    const [a, b] = [op.empty([64, 48]), op.empty([48, 80])];
    const stepsOf = (action) => op.plan(action).steps.map(({ primitives }) => primitives);
    expect(stepsOf(() => op.einsum('ij,jk', [a, b]))).toEqual(stepsOf(() => a.matmul(b)));
  });

  test('avoids a product of more dimensions than a tensor has', () => {
    const twos = (rank) => ones(Array(rank).fill(2));
    const operands = [twos(5), twos(5), ones([2, 2, 2, 2, 2, 900]), ones([2, 2, 2, 2, 2, 900])];
    expect(op.einsum('abcde,fghij,abcdez,fghijz', operands).item()).toBe(1024 * 900);
  });

  test('takes 64 operands', () => {
    const shear = op.tensor([1, 1, 0, 1], { shape: [2, 2] });
    expect(op.einsum(Array(64).fill('ij').join() + '->', Array(64).fill(shear)).item()).toBe(3);
  });
});

describe('cdist', () => {
  test.each([0, 1, 2, 3, 7.5, Infinity])('makes no tensor of all differences for p = %d', (p) => {
    for (const dtype of ['float16', 'float32', 'float64']) {
      const [a, b] = [op.empty([300, 256], { dtype }), op.empty([400, 256], { dtype })];
      expect(workspaceOf(() => op.cdist(a, b, { p }))).toBeLessThan((300 * 400 * 256) / 4);
    }
  });

  test('can be planned for more differences than a tensor has elements', () => {
    const points = ones([3000, 1000]);
    expect(workspaceOf(() => op.cdist(points, points))).toBeLessThan(2 * 4 * 3000 ** 2);
  });

  test('joins the rows that it takes in turn', () => {
    const [a, b] = [op.randn([2, 70, 64], { seed: 1 }), op.randn([90, 64], { seed: 2 })];
    const whole = a
      .unsqueeze(2)
      .sub(b)
      .norm({ p: 7, dim: [-1] });
    expect(op.cdist(a, b, { p: 7 }).allclose(whole, { rtol: 1e-6 })).toBe(true);
  });

  test.each([1e-30, 1, 1e30])('is exact for close points of size %d', (size) => {
    const unit = 2 ** Math.round(Math.log2(size));
    const far = op.full([40, 2], 2 ** 20 * unit);
    const near = far.add(op.tensor([3 * unit, 4 * unit]));
    expect([...op.cdist(far, near).toTypedArray()]).toEqual(Array(1600).fill(5 * unit));
  });
});

test('kron takes two tensors of the highest rank', () => {
  const x = iota(op, Array(8).fill(2));
  const product = op.kron(x, x.add(1));
  expect(product.shape).toEqual(Array(8).fill(4));
  expect(product.index(3, 0, 0, 0, 0, 1, 0, 2).item()).toBe(0b10000001 * (0b10000100 + 1));
});

test('bmm, mv and addmm multiply in a wider out, as matmul does', () => {
  const a = op.full([1, 2], 100, { dtype: 'int8' });
  const into = (...shape) => ({ out: op.empty(shape, { dtype: 'int32' }) });
  expect(op.bmm(a.unsqueeze(0), a.T.unsqueeze(0), into(1, 1, 1)).item()).toBe(20000);
  expect(op.mv(a, a.index(0), into(1)).item()).toBe(20000);
  expect(op.addmm(a.index(0, 0), a, a.T, into(1, 1)).item()).toBe(20100);
});

const [SHAPE, ARGUMENT, DTYPE] = ['SHAPE_MISMATCH', 'INVALID_ARGUMENT', 'UNSUPPORTED_DTYPE'];

test.each([
  [ARGUMENT, "'equation' has 2 terms for 1", ({ m }) => op.einsum('ij,jk', [m])],
  [ARGUMENT, "'equation' has '1'", ({ m }) => op.einsum('i1', [m])],
  [ARGUMENT, "'equation' has the output 'k'", ({ m }) => op.einsum('ij->k', [m])],
  [SHAPE, "'equation' has the term 'i'", ({ m }) => op.einsum('i', [m])],
  [SHAPE, "'operands[1]' has size 2", ({ m }) => op.einsum('ij,jk', [m, m])],
  [SHAPE, "'operands[0]' has size 3", ({ m }) => op.einsum('ii', [m])],
  [SHAPE, "'a' has shape [2, 3] and 'b'", ({ m }) => op.tensordot(m, m, { dims: 1 })],
  [ARGUMENT, "'dims' is 3", ({ m }) => op.tensordot(m, m, { dims: 3 })],
  [SHAPE, "'other' [4]", ({ m, v }) => op.inner(m, v)],
  [SHAPE, "'vec2' has shape [2, 3]", ({ m, v }) => op.outer(v, m)],
  [SHAPE, "'vec' [4]", ({ m, v }) => op.mv(m, v)],
  [SHAPE, "'input' has shape [2, 3]", ({ m }) => op.bmm(m, m)],
  [SHAPE, "'other' [4]", ({ v }) => op.cross(v, v)],
  [SHAPE, "'x' has shape [2, 3]", ({ m, v }) => op.vecdot(m, v)],
  [SHAPE, "'mat1' has shape [2, 3] and 'mat2'", ({ m }) => op.addmm(m, m, m)],
  [SHAPE, "'input' has shape [4]", ({ m, v }) => op.addmm(v, m, m.T)],
  [DTYPE, "'mat1' is int32", ({ m, i }) => op.addmm(m, i, i)],
  [DTYPE, "'alpha' is 0.5", ({ i }) => op.addmm(i, i, i, { alpha: 0.5 })],
  [SHAPE, "'x2' has shape [4]", ({ m, v }) => op.cdist(m, v)],
  [ARGUMENT, "'p' is -1", ({ m }) => op.cdist(m, m, { p: -1 })],
  [ARGUMENT, "'computeMode'", ({ m }) => op.cdist(m, m, { computeMode: 'fast' })],
])('%s: %s', (code, words, call) => {
  const given = { m: ones([2, 3]), v: ones([4]), i: ones([2, 2], 'int32') };
  const { message } = expectRefusal(op, code, () => op.scope(() => call(given)));
  expect(message).toContain(words);
});
