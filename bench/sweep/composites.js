// Products, shapes, indexing and random numbers that are composed of other operators.
import { entry, firstOf, FLOAT, RANDOM, renamed } from './entry.js';
import { count, MATRIX, PRODUCTS, SCANNED, UNARY, VECTORS } from './layouts.js';

const side = (size) => Math.round(Math.sqrt(count(size)));
const capped = (length) => Math.min(length, 256);

const PRODUCT = { square: PRODUCTS.square };
const SIDES = { sides: ([rows, columns]) => ({ shape: [rows], lastShape: [columns] }) };
const ROWS = {
  rows: ([rows, columns]) => ({ shape: [capped(rows), capped(columns)] }),
};
const BATCHES = {
  batches: (size) => ({ shape: [Math.ceil(count(size) / 4096), 32, 32] }),
};
const PICKED = { vector: (size) => ({ shape: [count(size)], dim: 0 }) };
const SHUFFLED = { square: (size) => ({ shape: [side(size), side(size)], dim: 0 }) };

/** For a function that oplane, numpy-ts and jax-js all call as `name(...tensors)`. */
const alike = (name, numpy = name, jax = name) => ({
  oplane: (op, tensors) => op[name](...tensors),
  numpy: (np, tensors) => np[numpy](...tensors),
  jax: ({ np }, tensors) => np[jax](...tensors),
});

const einsum = (word, equation, domains, layouts) =>
  entry('einsum', domains, renamed(layouts, word), {
    oplane: (op, tensors) => op.einsum(equation, tensors),
    numpy: (np, tensors) => np.einsum(equation, ...tensors),
    tfjs: (tf, tensors) => tf.einsum(equation, ...tensors),
    jax: ({ np }, tensors) => np.einsum(equation, ...tensors),
    ort: (names) => ({ y: ['Einsum', names, { equation }] }),
  });

// prettier-ignore
const products = [
  einsum('product of', 'ij,jk->ik', 'positive,positive', PRODUCT),
  einsum('product of', 'bij,bkj->bik', 'positive,positive', BATCHES),
  einsum('row dots of', 'ij,ij->i', 'positive,positive', MATRIX),
  einsum('chain of', 'ij,kj,kl->il', 'small,small,small', ROWS),
  entry('tensordot', 'positive,positive', PRODUCT, {
    oplane: (op, [a, b]) => op.tensordot(a, b, { dims: 1 }),
    numpy: (np, [a, b]) => np.tensordot(a, b, 1),
    jax: ({ np }, [a, b]) => np.tensordot(a, b, 1),
  }),
  entry('outer', 'any,any', SIDES, {
    ...alike('outer'),
    tfjs: (tf, [a, b]) => tf.outerProduct(a, b),
  }),
  entry('inner', 'positive,positive', ROWS, alike('inner')),
  entry('kron', 'any,any', {
    blocks: (size) => ({ shape: [Math.ceil(side(size) / 8), Math.ceil(side(size) / 8)], lastShape: [8, 8] }),
  }, { ...alike('kron'), jax: undefined }),
  entry('cross', 'any,any', { 'last of 3': MATRIX['last of 3'] }, alike('cross')),
  entry('vecdot', 'positive,positive', MATRIX, alike('vecdot')),
  entry('bmm', 'positive,positive', BATCHES, {
    ...alike('bmm', 'matmul', 'matmul'),
    tfjs: (tf, [a, b]) => tf.matMul(a, b),
    ort: (names) => ({ y: ['MatMul', names] }),
  }),
  entry('mv', 'positive,positive', { dense: (size) => ({ shape: size, lastShape: [size[1]] }) }, {
    ...alike('mv', 'matvec', 'matvec'),
    tfjs: (tf, [a, b]) => tf.dot(a, b),
    ort: (names) => ({ y: ['MatMul', names] }),
  }),
  entry('addmm', 'positive,positive,positive', { square: (size) => ({ shape: Array(2).fill(capped(side(size))) }) }, {
    oplane: (op, [c, a, b]) => op.addmm(c, a, b),
    ort: ([c, a, b]) => ({ y: ['Gemm', [a, b, c]] }),
  }, FLOAT),
];

// prettier-ignore
const shapes = [
  entry('meshgrid', 'any,any', SIDES, {
    oplane: (op, tensors) => op.scope(() => op.meshgrid(tensors, { indexing: 'xy' }).map((x) => x.clone())[0]),
    numpy: (np, tensors) => firstOf(np.meshgrid(...tensors)),
    tfjs: (tf, tensors) => tf.tidy(() => tf.meshgrid(...tensors)[0]),
  }),
  entry('repeat', 'any', MATRIX, {
    oplane: (op, [x]) => op.repeat(x, [2, 2]),
    numpy: (np, [x]) => np.tile(x, [2, 2]),
    tfjs: (tf, [x]) => tf.tile(x, [2, 2]),
  }),
  entry('repeatInterleave', 'any', SCANNED, {
    oplane: (op, [x], { dim }) => op.repeatInterleave(x, 3, { dim }),
    numpy: (np, [x], { dim }) => np.repeat(x, 3, dim),
    jax: ({ np }, [x], { dim }) => np.repeat(x, 3, dim),
  }),
  ...['chunk', 'tensorSplit'].map((name) => entry(name, 'any', { halves: ([rows, columns]) => ({ shape: [rows & ~1, columns] }) }, {
    oplane: (op, [x]) => firstOf(op[name](x, 2)),
    numpy: (np, [x]) => firstOf(np.array_split(x, 2)),
    tfjs: (tf, [x]) => firstOf(tf.split(x, 2)),
  }, FLOAT)),
  entry('unbind', 'any', { channels: (size) => ({ shape: [4, count(size) >> 2] }) }, {
    oplane: (op, [x]) => firstOf(op.unbind(x)),
    numpy: (np, [x]) => firstOf(np.unstack(x)),
    tfjs: (tf, [x]) => firstOf(tf.unstack(x)),
  }, FLOAT),
  ...Object.entries({ hstack: 'hstack', vstack: 'vstack', columnStack: 'column_stack' }).map(([name, numpy]) =>
    entry(name, 'any,any', { ...VECTORS, ...UNARY }, {
      oplane: (op, tensors) => op[name](tensors),
      numpy: (np, tensors) => np[numpy](tensors),
      jax: ({ np }, tensors) => np[name](tensors),
    })),
  entry('rot90', 'any', UNARY, alike('rot90')),
  ...['diag', 'diagEmbed'].map((name) =>
    entry(name, 'any', { vector: (size) => ({ shape: [side(size)] }) }, {
      ...alike(name, 'diag', 'diag'),
      tfjs: (tf, [x]) => tf.diag(x),
    })),
  entry('logspace', '', VECTORS, {
    oplane: (op, _, { size }) => op.logspace(1, 2, size),
    numpy: (np, _, { size, dtype }) => np.logspace(1, 2, size, 10, dtype),
    jax: ({ np }, _, { size }) => np.logspace(1, 2, size),
  }, FLOAT),
];

// prettier-ignore
const indexing = [
  entry('take', 'any,index', PICKED, {
    ...alike('take'),
    tfjs: (tf, [x, index]) => tf.gather(x, index),
    ort: (names) => ({ y: ['Gather', names] }),
  }),
  entry('takeAlongDim', 'any,index', SCANNED, {
    oplane: (op, [x, index], { dim }) => op.takeAlongDim(x, index, { dim }),
    numpy: (np, [x, index], { dim }) => np.take_along_axis(x, index, dim),
    jax: ({ np }, [x, index], { dim }) => np.takeAlongAxis(x, index, dim),
    ort: (names, { dim }) => ({ y: ['GatherElements', names, { axis: dim }] }),
  }),
  ...Object.entries({ indexAdd: 'add', indexCopy: 'none' }).map(([name, reduction]) =>
    entry(name, 'any,indexList,any', SHUFFLED, {
      oplane: (op, [x, index, source]) => op[name](x, 0, index, source),
      ort: ([x, index, source]) => ({
        wide: ['Cast', [index], { to: 7 }],
        last: ['Constant', [], { value_ints: [1] }],
        rows: ['Unsqueeze', ['wide', 'last']],
        y: ['ScatterND', [x, 'rows', source], { reduction }],
      }),
    })),
  entry('scatterReduce', 'any,index,any', SCANNED, {
    oplane: (op, [x, index, source], { dim }) => op.scatterReduce(x, dim, index, source, 'amax'),
    ort: (names, { dim }) => ({ y: ['ScatterElements', names, { axis: dim, reduction: 'max' }] }),
  }),
  entry('isin', 'any,any', Object.fromEntries([5, 100].map((n) => [
    `among ${n}`, (size) => ({ shape: [count(size)], lastShape: [n] }),
  ])), alike('isin')),
  entry('bucketize', 'any,sorted', { 'among 100': (size) => ({ shape: [count(size)], lastShape: [100] }) }, {
    oplane: (op, [x, boundaries]) => op.bucketize(x, boundaries),
    numpy: (np, [x, boundaries]) => np.searchsorted(boundaries, x),
    tfjs: (tf, [x, boundaries]) => tf.searchSorted(boundaries, x),
  }),
];

// prettier-ignore
const random = [
  entry('randperm', '', VECTORS, {
    oplane: (op, _, { size }) => op.randperm(size),
    numpy: (np, _, { size }) => np.random.permutation(size),
  }, { ...RANDOM, dtypes: ['int32'] }),
  entry('multinomial', 'fraction', { 'among 100': (size) => ({ shape: [count(size)], lastShape: [100] }) }, {
    oplane: (op, [weights], { size }) => op.multinomial(weights, size, { replacement: true }),
    tfjs: (tf, [weights], { size }) => tf.multinomial(weights, size, 1),
  }, RANDOM),
  entry('bernoulli', 'fraction', UNARY, {
    oplane: (op, [x]) => op.bernoulli(x),
    ort: (names) => ({ y: ['Bernoulli', names] }),
  }, RANDOM),
  entry('normal', '', UNARY, {
    oplane: (op, _, { shape }) => op.normal(1, 2, shape),
    numpy: (np, _, { shape }) => np.random.normal(1, 2, shape),
    tfjs: (tf, _, { shape }) => tf.randomNormal(shape, 1, 2),
  }, RANDOM),
];

export const composites = [...products, ...shapes, ...indexing, ...random];
