// The operators that each library calls in its own way. See operators.js for the form.
import { entry, firstOf, FLOAT, RANDOM, renamed } from './entry.js';
import {
  BINARY,
  count,
  MATRIX,
  ODD,
  PRODUCTS,
  REDUCED,
  SCANNED,
  SORTED,
  SQUARE,
  UNARY,
  VECTORS,
  VIEWED,
} from './layouts.js';
import { reducingNodes } from './onnx-nodes.js';

const WHOLE = { whole: REDUCED.whole };
// prettier-ignore
const MARGINS = [[1, 1], [2, 2]];

// prettier-ignore
export const spelledOut = [
  entry('clamp', 'any', UNARY, {
    oplane: (op, [x]) => op.clamp(x, { min: -2, max: 3 }),
    numpy: (np, [x]) => np.clip(x, -2, 3),
    tfjs: (tf, [x]) => tf.clipByValue(x, -2, 3),
    jax: ({ np }, [x]) => np.clip(x, -2, 3),
  }),
  entry('gelu', 'any', UNARY, {
    oplane: (op, [x]) => op.gelu(x),
    jax: ({ nn }, [x]) => nn.gelu(x, { approximate: false }),
  }),
  entry('leakyRelu', 'any', UNARY, {
    oplane: (op, [x]) => op.leakyRelu(x, { negativeSlope: 0.2 }),
    tfjs: (tf, [x]) => tf.leakyRelu(x, 0.2),
    jax: ({ nn }, [x]) => nn.leakyRelu(x, 0.2),
  }),
  entry('prelu', 'any,fraction', { row: BINARY.row }, {
    oplane: (op, [x, slopes]) => op.prelu(x, slopes),
    tfjs: (tf, [x, slopes]) => tf.prelu(x, slopes),
    ort: (names) => ({ y: ['PRelu', names] }),
  }),
  entry('glu', 'any', { halves: ([rows, columns]) => ({ shape: [rows, columns & ~1] }) }, {
    oplane: (op, [x]) => op.glu(x),
    jax: ({ nn }, [x]) => nn.glu(x),
  }),
  entry('layerNorm', 'any,positive', { row: BINARY.row }, {
    oplane: (op, [x, weight]) => op.layerNorm(x, weight.size, { weight }),
    ort: (names) => ({ y: ['LayerNormalization', names] }),
  }),
  entry('maskedFill', 'any,mask', BINARY, {
    oplane: (op, [x, mask]) => op.maskedFill(x, mask, 2),
    jax: ({ np }, [x, mask]) => np.where(mask, 2, x),
  }),
  entry('cast', 'positive', UNARY, {
    oplane: (op, [x], { other }) => op.cast(x, other),
    numpy: (np, [x], { other }) => x.astype(other),
    tfjs: (tf, [x], { other }) => tf.cast(x, other),
    jax: (api, [x], { other }) => x.astype(other),
  }),
  entry('clone', 'any', UNARY, {
    oplane: (op, [x]) => op.clone(x),
    numpy: (np, [x]) => np.copy(x),
  }),
  entry('equal', 'zero,zero', UNARY, {
    oplane: (op, [a, b]) => op.equal(a, b),
    numpy: (np, [a, b]) => np.array_equal(a, b),
    jax: ({ np }, [a, b]) => np.arrayEqual(a, b),
  }),
  entry('allclose', 'zero,zero', UNARY, {
    oplane: (op, [a, b]) => op.allclose(a, b),
    numpy: (np, [a, b]) => np.allclose(a, b),
  }),
  // With a dim these also find indices, which no peer's do.
  ...['max', 'min'].map((name) => entry(name, 'any', WHOLE, {
    oplane: (op, [x]) => op[name](x),
    numpy: (np, [x]) => np[name](x),
    tfjs: (tf, [x]) => tf[name](x),
    jax: ({ np }, [x]) => np[name](x),
  })),
  entry('norm', 'any', REDUCED, {
    oplane: (op, [x], { dim }) => op.norm(x, { dim }),
    numpy: (np, [x], { dim }) => np.linalg.vector_norm(x, 2, dim),
    tfjs: (tf, [x], { dim }) => tf.norm(x, 'euclidean', dim),
    ort: (names, context) => reducingNodes('ReduceL2', names, context),
  }),
  entry('matmul', 'positive,positive', PRODUCTS, {
    oplane: (op, [a, b]) => op.matmul(a, b),
    numpy: (np, [a, b]) => np.matmul(a, b),
    tfjs: (tf, [a, b]) => tf.matMul(a, b),
    jax: ({ np }, [a, b]) => np.matmul(a, b),
    ort: (names) => ({ y: ['MatMul', names] }),
  }),
  entry('dot', 'positive,positive', VECTORS, {
    oplane: (op, [a, b]) => op.dot(a, b),
    numpy: (np, [a, b]) => np.dot(a, b),
    tfjs: (tf, [a, b]) => tf.dot(a, b),
    jax: ({ np }, [a, b]) => np.dot(a, b),
  }),
  entry('maskedSelect', 'any,mask', VECTORS, {
    oplane: (op, [x, mask]) => op.maskedSelect(x, mask),
    numpy: (np, [x, mask]) => np.extract(mask, x),
  }),
  entry('nonzero', 'binary', VECTORS, {
    oplane: (op, [x]) => op.nonzero(x),
    numpy: (np, [x]) => np.flatnonzero(x),
  }),
  entry('indexSelect', 'any,indexList', SCANNED, {
    oplane: (op, [x, index], { dim }) => op.indexSelect(x, dim, index),
    tfjs: (tf, [x, index], { dim }) => tf.gather(x, index, dim),
    jax: ({ np }, [x, index], { dim }) => np.take(x, index, dim),
    ort: (names, { dim }) => ({ y: ['Gather', names, { axis: dim }] }),
  }),
  entry('index', 'any,indexList', renamed(SCANNED, 'picked'), {
    oplane: (op, [x, index], { dim }) => (dim === 0 ? x.index(index) : x.index(':', index)),
    numpy: (np, [x, index], { dim }) => np.iindex(x, index, dim),
    tfjs: (tf, [x, index], { dim }) => tf.gather(x, index, dim),
  }),
  entry('index', 'any,index,index', { pairs: (size) => ({ ...SQUARE.square(size), dim: 0 }) }, {
    oplane: (op, [x, rows, columns]) => x.index(rows, columns),
    numpy: (np, [x, rows, columns]) => np.vindex(x, rows, columns),
  }),
  entry('index', 'any,mask', renamed(UNARY, 'masked'), {
    oplane: (op, [x, mask]) => x.index(mask),
    numpy: (np, [x, mask]) => np.bindex(x, mask),
  }),
  entry('indexPut', 'any,index,any', { vector: (size) => ({ shape: [count(size)], dim: 0 }) }, {
    oplane: (op, [x, index, values]) => x.indexPut([index], values, { accumulate: true }),
    ort: (names) => ({ y: ['ScatterElements', names, { axis: 0, reduction: 'add' }] }),
  }),
  entry('gather', 'any,index', SCANNED, {
    oplane: (op, [x, index], { dim }) => op.gather(x, dim, index),
    numpy: (np, [x, index], { dim }) => np.take_along_axis(x, index, dim),
    jax: ({ np }, [x, index], { dim }) => np.takeAlongAxis(x, index, dim),
    ort: (names, { dim }) => ({ y: ['GatherElements', names, { axis: dim }] }),
  }),
  ...Object.entries({ scatter: 'none', scatterAdd: 'add' }).map(([name, reduction]) =>
    entry(name, 'any,index,any', SCANNED, {
      oplane: (op, [x, index, source], { dim }) => op[name](x, dim, index, source),
      ort: (names, { dim }) => ({ y: ['ScatterElements', names, { axis: dim, reduction }] }),
    })),
  entry('sort', 'any', SORTED, {
    oplane: (op, [x], { dim }) => firstOf(op.sort(x, { dim })),
    numpy: (np, [x], { dim }) => np.sort(x, dim),
  }),
  entry('argsort', 'any', SORTED, {
    oplane: (op, [x], { dim }) => op.argsort(x, { dim }),
    numpy: (np, [x], { dim }) => np.argsort(x, dim),
  }),
  entry('topk', 'any', UNARY, {
    oplane: (op, [x]) => firstOf(op.topk(x, 5)),
    tfjs: (tf, [x]) => firstOf(tf.topk(x, 5)),
  }),
  entry('median', 'any', ODD, {
    oplane: (op, [x]) => op.median(x),
    numpy: (np, [x]) => np.median(x),
  }),
  entry('quantile', 'any', VECTORS, {
    oplane: (op, [x]) => op.quantile(x, 0.9),
    numpy: (np, [x]) => np.quantile(x, 0.9),
  }, FLOAT),
  entry('unique', 'any', VECTORS, {
    oplane: (op, [x]) => firstOf(op.unique(x)),
    numpy: (np, [x]) => np.unique(x),
  }),
  entry('searchsorted', 'sorted,any', VECTORS, {
    oplane: (op, [sorted, x]) => op.searchsorted(sorted, x),
    numpy: (np, [sorted, x]) => np.searchsorted(sorted, x),
    tfjs: (tf, [sorted, x]) => tf.searchSorted(sorted, x),
  }),
  entry('histc', 'any', VECTORS, {
    oplane: (op, [x]) => op.histc(x, { bins: 64, min: -8, max: 8 }),
    numpy: (np, [x]) => np.histogram(x, 64, [-8, 8])[0],
  }),
  entry('cat', 'any,any', SCANNED, {
    oplane: (op, tensors, { dim }) => op.cat(tensors, { dim }),
    numpy: (np, tensors, { dim }) => np.concatenate(tensors, dim),
    tfjs: (tf, tensors, { dim }) => tf.concat(tensors, dim),
    jax: ({ np }, tensors, { dim }) => np.concatenate(tensors, dim),
    ort: (names, { dim }) => ({ y: ['Concat', names, { axis: dim }] }),
  }),
  entry('stack', 'any,any', SCANNED, {
    oplane: (op, tensors, { dim }) => op.stack(tensors, { dim }),
    numpy: (np, tensors, { dim }) => np.stack(tensors, dim),
    tfjs: (tf, tensors, { dim }) => tf.stack(tensors, dim),
    jax: ({ np }, tensors, { dim }) => np.stack(tensors, dim),
  }),
  entry('pad', 'any', MATRIX, {
    oplane: (op, [x]) => op.pad(x, [2, 2, 1, 1]),
    numpy: (np, [x]) => np.pad(x, MARGINS),
    tfjs: (tf, [x]) => tf.pad(x, MARGINS),
    jax: ({ np }, [x]) => np.pad(x, MARGINS),
  }),
  entry('tile', 'any', MATRIX, {
    oplane: (op, [x]) => op.tile(x, [2, 2]),
    numpy: (np, [x]) => np.tile(x, [2, 2]),
    tfjs: (tf, [x]) => tf.tile(x, [2, 2]),
    jax: ({ np }, [x]) => np.tile(x, [2, 2]),
  }),
  entry('roll', 'any', SCANNED, {
    oplane: (op, [x], { dim }) => op.roll(x, 1, { dims: dim }),
    numpy: (np, [x], { dim }) => np.roll(x, 1, dim),
    jax: ({ np }, [x], { dim }) => np.roll(x, 1, dim),
  }),
  ...['tril', 'triu'].map((name) => entry(name, 'any', UNARY, {
    oplane: (op, [x]) => op[name](x),
    numpy: (np, [x]) => np[name](x),
    jax: ({ np }, [x]) => np[name](x),
    ort: (names) => ({ y: ['Trilu', names, { upper: Number(name === 'triu') }] }),
  })),
  ...['zeros', 'ones'].flatMap((name) => [
    entry(name, '', UNARY, {
      oplane: (op, _, { shape, dtype }) => op[name](shape, { dtype }),
      numpy: (np, _, { shape, dtype }) => np[name](shape, dtype),
      tfjs: (tf, _, { shape, dtype }) => tf[name](shape, dtype),
    }),
    entry(`${name}Like`, 'any', UNARY, {
      oplane: (op, [x]) => op[`${name}Like`](x),
      numpy: (np, [x]) => np[`${name}_like`](x),
      tfjs: (tf, [x]) => tf[`${name}Like`](x),
    }),
  ]),
  entry('full', '', UNARY, {
    oplane: (op, _, { shape, dtype }) => op.full(shape, 7, { dtype }),
    numpy: (np, _, { shape, dtype }) => np.full(shape, 7, dtype),
    tfjs: (tf, _, { shape, dtype }) => tf.fill(shape, 7, dtype),
  }),
  entry('fullLike', 'any', UNARY, {
    oplane: (op, [x]) => op.fullLike(x, 7),
    numpy: (np, [x]) => np.full_like(x, 7),
  }),
  entry('eye', '', SQUARE, {
    oplane: (op, _, { shape: [n], dtype }) => op.eye(n, { dtype }),
    numpy: (np, _, { shape: [n], dtype }) => np.eye(n, n, 0, dtype),
    tfjs: (tf, _, { shape: [n], dtype }) => tf.eye(n, n, undefined, dtype),
    jax: ({ np }, _, { shape: [n], dtype }) => np.eye(n, n, { dtype }),
  }),
  entry('arange', '', VECTORS, {
    oplane: (op, _, { size, step, dtype }) => op.arange(0, size * step, step, { dtype }),
    numpy: (np, _, { size, step, dtype }) => np.arange(0, size * step, step, dtype),
    tfjs: (tf, _, { size, step, dtype }) => tf.range(0, size * step, step, dtype),
    jax: ({ np }, _, { size, step, dtype }) => np.arange(0, size * step, step, { dtype }),
  }),
  entry('linspace', '', VECTORS, {
    oplane: (op, _, { size }) => op.linspace(1, 2, size),
    numpy: (np, _, { size, dtype }) => np.linspace(1, 2, size, dtype),
    tfjs: (tf, _, { size }) => tf.linspace(1, 2, size),
    jax: ({ np }, _, { size }) => np.linspace(1, 2, size),
  }, FLOAT),
  entry('rand', '', UNARY, {
    oplane: (op, _, { shape }) => op.rand(shape),
    numpy: (np, _, { shape }) => np.random.rand(...shape),
    tfjs: (tf, _, { shape }) => tf.randomUniform(shape),
  }, RANDOM),
  entry('randn', '', UNARY, {
    oplane: (op, _, { shape }) => op.randn(shape),
    numpy: (np, _, { shape }) => np.random.randn(...shape),
    tfjs: (tf, _, { shape }) => tf.randomNormal(shape),
  }, RANDOM),
  entry('randint', '', UNARY, {
    oplane: (op, _, { shape, dtype }) => op.randint(0, 100, shape, { dtype }),
    numpy: (np, _, { shape, dtype }) => np.random.randint(0, 100, shape, dtype),
    tfjs: (tf, _, { shape }) => tf.randomUniformInt(shape, 0, 100),
  }, { ...RANDOM, dtypes: ['int32'] }),
];

// prettier-ignore
export const views = Object.entries({
  reshape: [(x) => x.reshape([-1, 1]), (np, x) => np.reshape(x, [-1, 1])],
  flatten: [(x) => x.flatten(), (np, x) => np.ravel(x)],
  permute: [(x) => x.permute([1, 0]), (np, x) => np.transpose(x, [1, 0])],
  transpose: [(x) => x.transpose(0, 1), (np, x) => np.swapaxes(x, 0, 1)],
  movedim: [(x) => x.movedim(0, 1), (np, x) => np.moveaxis(x, 0, 1)],
  squeeze: [(x) => x.squeeze(), (np, x) => np.squeeze(x)],
  unsqueeze: [(x) => x.unsqueeze(0), (np, x) => np.expand_dims(x, 0)],
  expand: [(x, shape) => x.expand([2, ...shape]), (np, x, shape) => np.broadcast_to(x, [2, ...shape])],
  flip: [(x) => x.flip([1]), (np, x) => np.flip(x, 1)],
  diagonal: [(x) => x.diagonal(), (np, x) => np.diagonal(x)],
  slice: [(x) => x.slice(1, 1, 60, 2), (np, x) => x.slice(':', '1:60:2')],
  select: [(x) => x.select(1, 5), (np, x) => x.col(5)],
  index: [(x) => x.index('::-1, 1:'), (np, x) => x.slice('::-1', '1:')],
}).map(([name, [ours, theirs]]) => entry(name, 'any', VIEWED, {
  oplane: (op, [x], { shape }) => ours(x, shape),
  numpy: (np, [x], { shape }) => theirs(np, x, shape),
}, FLOAT));
