// Whole networks with seeded weights, each checked against PyTorch. No batch norm is folded
// beforehand, though ONNX Runtime does that itself when it loads a model.
import { BLOCKS, mobileNet } from '../../js/examples/classify-image.mjs';
import { encode, HEADS, layersOf } from '../networks/encoder.js';
import { reference } from '../networks/reference.js';

const planned =
  (network) =>
  ({ input, ...weights }, op) => {
    const plan = op.plan((x) => network(op, weights, x), [input]);
    return () => plan.run();
  };

/** Runs the ONNX model that `define` builds. It is given the functions that add to it. */
const onnx =
  (define) =>
  ({ input, ...weights }, { model, Tensor }) => {
    const [nodes, constants] = [{}, { ...weights }];
    const add = (table, value) => {
      const name = `${table === nodes ? 'node' : 'constant'}${Object.keys(table).length}`;
      table[name] = value;
      return name;
    };
    define(weights, {
      node: (...description) => add(nodes, description),
      float: (value) => add(constants, new Tensor('float32', [value], [])),
      ints: (...values) => add(constants, new Tensor('int64', values.map(BigInt))),
    });
    return model({ input }, nodes, constants);
  };

const NORM_PARTS = ['weight', 'bias', 'running_mean', 'running_var'];

function addsInput(layers, shapeOf) {
  const [first, last] = [layers[0], layers.at(-1)].map(({ conv }) => shapeOf(`${conv}.weight`));
  return layers.length === 3 && layers[1].stride === 1 && first[1] === last[0];
}

function mobileNetInOnnx(weights, { node, float }) {
  const shapeOf = (name) => weights[name].dims;
  function apply(x, { conv, norm, stride = 1, isDepthwise, clamps }) {
    const [filters, , size] = shapeOf(`${conv}.weight`);
    const y = node('Conv', [x, `${conv}.weight`], {
      strides: [stride, stride],
      pads: Array(4).fill(size >> 1),
      group: isDepthwise ? filters : 1,
    });
    const z = node('BatchNormalization', [y, ...NORM_PARTS.map((part) => `${norm}.${part}`)]);
    return clamps ? node('Clip', [z, float(0), float(6)]) : z;
  }
  const features = BLOCKS.reduce((x, layers) => {
    const y = layers.reduce(apply, x);
    return addsInput(layers, shapeOf) ? node('Add', [y, x]) : y;
  }, 'input');
  const pooled = node('Flatten', [node('GlobalAveragePool', [features])]);
  node('Gemm', [pooled, 'classifier.1.weight', 'classifier.1.bias'], { transB: 1 });
}

function mobileNetInTfjs({ input, ...weights }, tf) {
  const shapeOf = (name) => weights[name].shape;
  const filtersOf = ({ conv, isDepthwise }) =>
    tf.transpose(weights[`${conv}.weight`], isDepthwise ? [2, 3, 0, 1] : [2, 3, 1, 0]);
  const filters = new Map(BLOCKS.flat().map((layer) => [layer, filtersOf(layer)]));
  const image = tf.transpose(input, [0, 2, 3, 1]);
  const classes = tf.transpose(weights['classifier.1.weight']);
  function apply(x, layer) {
    const { norm, stride = 1, isDepthwise, clamps } = layer;
    const convolve = isDepthwise ? tf.depthwiseConv2d : tf.conv2d;
    const y = convolve(x, filters.get(layer), stride, filters.get(layer).shape[0] >> 1);
    const [scale, offset, mean, variance] = NORM_PARTS.map((part) => weights[`${norm}.${part}`]);
    const z = tf.batchNorm(y, mean, variance, offset, scale, 1e-5);
    return clamps ? tf.relu6(z) : z;
  }
  return () =>
    tf.tidy(() => {
      const features = BLOCKS.reduce((x, layers) => {
        const y = layers.reduce(apply, x);
        return addsInput(layers, shapeOf) ? tf.add(y, x) : y;
      }, image);
      return tf.add(tf.matMul(tf.mean(features, [1, 2]), classes), weights['classifier.1.bias']);
    });
}

function encoderInOnnx(weights, { node, float, ints }) {
  const [width] = weights['layers.0.norm1.bias'].dims;
  const linear = (x, name) => node('Gemm', [x, `${name}weight`, `${name}bias`], { transB: 1 });
  const norm = (x, name) => node('LayerNormalization', [x, `${name}weight`, `${name}bias`]);
  const turned = (x, ...perm) => node('Transpose', [x], { perm });
  function gelu(x) {
    const share = node('Add', [node('Erf', [node('Div', [x, float(Math.SQRT2)])]), float(1)]);
    return node('Mul', [node('Mul', [x, share]), float(0.5)]);
  }
  const asRows = (x) => node('Reshape', [x, ints(-1, width)]);
  layersOf(weights).reduce((x, layer) => {
    const parts = linear(x, `${layer}self_attn.in_proj_`);
    const [q, k, v] = [0, 1, 2].map((i) => {
      const part = node('Slice', [parts, ints(i * width), ints((i + 1) * width), ints(1)]);
      return node('Reshape', [part, ints(-1, HEADS, width / HEADS)]);
    });
    const products = node('MatMul', [turned(q, 1, 0, 2), turned(k, 1, 2, 0)]);
    const scores = node('Softmax', [node('Mul', [products, float(Math.sqrt(HEADS / width))])]);
    const joined = asRows(turned(node('MatMul', [scores, turned(v, 1, 0, 2)]), 1, 0, 2));
    const attended = linear(joined, `${layer}self_attn.out_proj.`);
    const y = norm(node('Add', [attended, x]), `${layer}norm1.`);
    const hidden = gelu(linear(y, `${layer}linear1.`));
    return norm(node('Add', [linear(hidden, `${layer}linear2.`), y]), `${layer}norm2.`);
  }, asRows('input'));
}

export default [
  {
    name: 'network_mobilenet',
    target: 1.8,
    absoluteTolerance: 1e-4,
    ...reference('mobileNet'),
    oplane: planned(mobileNet),
    ort: onnx(mobileNetInOnnx),
    tfjs: mobileNetInTfjs,
  },
  {
    name: 'network_encoder',
    target: 1.6,
    absoluteTolerance: 1e-4,
    ...reference('encoder'),
    oplane: planned(encode),
    ort: onnx(encoderInOnnx),
  },
];
