// Layers of networks, in a plan. tfjs has its tensors channels-last beforehand, and both peers have
// their weights packed.
import { uniform } from '../harness/inputs.js';

const TOLERANCES = { tolerance: 1e-4, absoluteTolerance: 1e-4 };
const signed = (shape) => uniform('float32', -1, 1, shape);

function planned(op, fn, input) {
  const plan = op.plan(fn, [input]);
  return () => plan.run();
}

/** The call of `layer` on `x` as channels-last. */
function channelsLast(tf, x, layer) {
  const input = tf.transpose(x, [0, 2, 3, 1]);
  return Object.assign(() => layer(input), {
    comparable: (result) => tf.transpose(result, [0, 3, 1, 2]),
    dispose: () => input.dispose(),
  });
}

function convolution(name, target, shape, filters, [high, wide], { stride = 1, groups = 1 } = {}) {
  const [top, left] = [high >> 1, wide >> 1];
  return {
    name,
    target,
    ...TOLERANCES,
    inputs: () => ({ x: signed(shape), w: signed([filters, shape[1] / groups, high, wide]) }),
    oplane: ({ x, w }, op) =>
      planned(op, (x) => op.conv2d(x, w, { stride, padding: [top, left], groups }), x),
    tfjs({ x, w }, tf) {
      const weights = tf.transpose(w, groups > 1 ? [2, 3, 0, 1] : [2, 3, 1, 0]);
      const padding = [[0, 0], [top, top], [left, left], [0, 0]]; // prettier-ignore
      const convolve = groups > 1 ? tf.depthwiseConv2d : tf.conv2d;
      return channelsLast(tf, x, (input) => convolve(input, weights, stride, padding));
    },
    ort({ x, w }, { model }) {
      const attributes = { strides: [stride, stride], pads: [top, left, top, left], group: groups };
      return model({ x }, { y: ['Conv', ['x', 'w'], attributes] }, { w });
    },
  };
}

function pool(name, target, kind, shape, size, stride) {
  const padding = (size - 1) >> 1;
  const options = { stride, padding, ...(kind === 'avg' && { countIncludePad: false }) };
  return {
    name,
    target,
    ...TOLERANCES,
    inputs: () => ({ x: signed(shape) }),
    oplane: ({ x }, op) => planned(op, (x) => op[`${kind}Pool2d`](x, size, options), x),
    tfjs: ({ x }, tf) =>
      channelsLast(tf, x, (input) => tf[`${kind}Pool`](input, size, stride, padding)),
    ort(inputs, { model }) {
      const [pads, strides] = [Array(4).fill(padding), [stride, stride]];
      const attributes = { kernel_shape: [size, size], strides, pads };
      return model(inputs, { y: [kind === 'max' ? 'MaxPool' : 'AveragePool', ['x'], attributes] });
    },
  };
}

function linear(name, target, rows, inputs, outputs) {
  return {
    name,
    target,
    ...TOLERANCES,
    inputs: () => ({
      x: signed([rows, inputs]),
      w: signed([outputs, inputs]),
      bias: signed([outputs]),
    }),
    oplane: ({ x, w, bias }, op) => planned(op, (x) => op.linear(x, w, { bias }), x),
    tfjs({ x, w, bias }, tf) {
      const b = tf.transpose(w);
      return () => tf.fused.matMul({ a: x, b, bias });
    },
    ort: ({ x, ...weights }, { model }) =>
      model({ x }, { y: ['Gemm', ['x', 'w', 'bias'], { transB: 1 }] }, weights),
  };
}

function attention(name, target, [heads, queries, keys, depth]) {
  const scale = 1 / Math.sqrt(depth);
  const of = (tokens) => signed([1, heads, tokens, depth]);
  return {
    name,
    target,
    ...TOLERANCES,
    inputs: () => ({ q: of(queries), k: of(keys), v: of(keys) }),
    oplane: ({ q, k, v }, op) => planned(op, (q) => op.scaledDotProductAttention(q, k, v), q),
    tfjs:
      ({ q, k, v }, tf) =>
      () =>
        tf.tidy(() => tf.matMul(tf.softmax(tf.matMul(tf.mul(q, scale), k, false, true)), v)),
    ort: (inputs, { model, Tensor }) =>
      model(
        inputs,
        {
          turned: ['Transpose', ['k'], { perm: [0, 1, 3, 2] }],
          products: ['MatMul', ['q', 'turned']],
          scores: ['Mul', ['products', 'scale']],
          weights: ['Softmax', ['scores']],
          y: ['MatMul', ['weights', 'v']],
        },
        { scale: new Tensor('float32', [scale], []) },
      ),
  };
}

const upsampling = {
  name: 'conv_transposed',
  target: 1,
  ...TOLERANCES,
  inputs: () => ({ x: signed([1, 64, 32, 32]), w: signed([64, 32, 4, 4]) }),
  oplane: ({ x, w }, op) =>
    planned(op, (x) => op.convTranspose2d(x, w, { stride: 2, padding: 1 }), x),
  tfjs({ x, w }, tf) {
    const weights = tf.transpose(w, [2, 3, 1, 0]);
    return channelsLast(tf, x, (input) =>
      tf.conv2dTranspose(input, weights, [1, 64, 64, 32], 2, 'same'),
    );
  },
  ort: ({ x, w }, { model }) =>
    model(
      { x },
      { y: ['ConvTranspose', ['x', 'w'], { strides: [2, 2], pads: [1, 1, 1, 1] }] },
      { w },
    ),
};

const warp = {
  name: 'grid_sample',
  target: 1,
  ...TOLERANCES,
  inputs: () => ({ x: signed([1, 3, 256, 256]), grid: signed([1, 256, 256, 2]) }),
  oplane: ({ x, grid }, op) => planned(op, (x) => op.gridSample(x, grid), x),
  ort: (inputs, { model }) => model(inputs, { y: ['GridSample', ['x', 'grid']] }),
};

export default [
  convolution('conv_3x3', 1.3, [1, 64, 56, 56], 64, [3, 3]),
  convolution('conv_3x3_deep', 1, [1, 512, 7, 7], 512, [3, 3]),
  convolution('conv_3x3_narrow', 1, [1, 8, 120, 160], 8, [3, 3]),
  convolution('conv_3x3_batched', 1, [16, 128, 4, 4], 128, [3, 3]),
  convolution('conv_3x3_strided', 1, [1, 16, 112, 112], 24, [3, 3], { stride: 2 }),
  convolution('conv_7x7_stem', 1, [1, 3, 224, 224], 64, [7, 7], { stride: 2 }),
  convolution('conv_5x5', 1, [1, 32, 28, 28], 16, [5, 5]),
  convolution('conv_1x1', 1, [1, 96, 56, 56], 24, [1, 1]),
  convolution('conv_9x9_1080p', 1, [1, 1, 1080, 1920], 1, [9, 9]),
  convolution('conv_long_filter', 1, [1, 1, 1, 480_000], 1, [1, 513]),
  upsampling,
  convolution('depthwise_3x3', 1.3, [1, 144, 56, 56], 144, [3, 3], { groups: 144 }),
  convolution('depthwise_3x3_strided', 1, [1, 96, 112, 112], 96, [3, 3], { groups: 96, stride: 2 }),
  convolution('depthwise_3x3_14', 1, [1, 576, 14, 14], 576, [3, 3], { groups: 576 }),
  convolution('depthwise_3x3_7', 1, [1, 960, 7, 7], 960, [3, 3], { groups: 960 }),
  convolution('depthwise_5x5', 1, [1, 240, 28, 28], 240, [5, 5], { groups: 240 }),
  pool('pool_max_3x3', 0.8, 'max', [1, 64, 112, 112], 3, 2),
  pool('pool_max_2x2', 0.8, 'max', [1, 128, 56, 56], 2, 2),
  pool('pool_avg_3x3', 1, 'avg', [1, 192, 35, 35], 3, 1),
  warp,
  linear('linear', 1.5, 128, 384, 1536),
  linear('linear_few_rows', 1, 16, 768, 768),
  linear('linear_one_row', 1, 1, 1280, 1000),
  attention('attention', 2, [12, 512, 512, 32]),
  attention('attention_one_query', 1, [12, 1, 1024, 64]),
];
