// ONNX Runtime runs models, and copies their inputs in and their outputs out on every call.
import * as ort from 'onnxruntime-web';
import schema from '../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js';

const { AttributeProto, ModelProto, TensorProto } = schema.onnx;

const ONNX_NAMES = { float32: 'FLOAT', float64: 'DOUBLE' };

/** ONNX's number for a dtype. */
const typeCode = (dtype) => TensorProto.DataType[ONNX_NAMES[dtype] ?? dtype.toUpperCase()];

function attribute([name, value]) {
  const { FLOATS, INT, INTS, STRING } = AttributeProto.AttributeType;
  if (typeof value === 'string') return { name, type: STRING, s: Buffer.from(value) };
  if (name === 'value_floats') return { name, type: FLOATS, floats: value };
  return Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: INT, i: value };
}

function describeInput([name, { type, dims }]) {
  const shape = { dim: dims.map((dimValue) => ({ dimValue })) };
  return { name, type: { tensorType: { elemType: typeCode(type), shape } } };
}

function initializer([name, { type, dims, data }]) {
  const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return { name, dims, dataType: typeCode(type), rawData };
}

/**
 * The call that runs a model on the named `inputs`. Each of `nodes`, under the name of the value
 * it makes, is `[operator, names of its operands, attributes]`. The last is the result.
 * A space separates the names of several values, of which the first is then the result.
 * `constants` are part of the model, so that the runtime may pack and fold them beforehand.
 */
async function model(inputs, nodes, constants = {}) {
  const result = Object.keys(nodes).at(-1).split(' ')[0];
  const graph = {
    name: 'workload',
    input: Object.entries(inputs).map(describeInput),
    initializer: Object.entries(constants).map(initializer),
    output: [{ name: result }],
    node: Object.entries(nodes).map(([name, [opType, input, attributes = {}]]) => ({
      opType,
      input,
      output: name.split(' '),
      attribute: Object.entries(attributes).map(attribute),
    })),
  };
  const bytes = ModelProto.encode({ irVersion: 9, opsetImport: [{ version: 19 }], graph }).finish();
  const session = await ort.InferenceSession.create(bytes);
  const call = async () => (await session.run(inputs))[result];
  return Object.assign(call, { dispose: () => session.release() });
}

export async function load({ threads = 1 } = {}) {
  ort.env.wasm.numThreads = threads;
  // The first session sets a global Worker, with which jax-js would start threads that fail in Node.
  await model({ x: new ort.Tensor('float32', [0]) }, { y: ['Neg', ['x']] });
  if (threads === 1) delete globalThis.Worker;
  if (ort.env.wasm.numThreads < threads) throw new Error('ORT did not start its threads');
  return {
    name: 'ORT',
    key: 'ort',
    api: { model, typeCode, Tensor: ort.Tensor },
    upload: ({ data, dtype, shape }) => new ort.Tensor(dtype, data.slice(), shape),
    download: (tensor) => tensor.data,
    release: (tensor) => tensor.dispose(),
  };
}
