// For onnx.test.js: builds small models, runs them on oplane's tensors, and prints the results.
// The argument is the folder of onnxruntime-web or onnxruntime-node.
import { createRequire } from 'node:module';
import { createRuntime } from 'oplane';
import { fromOnnx, toOnnx } from 'oplane/interop';
import schema from '../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js';

const { AttributeProto, ModelProto, TensorProto } = schema.onnx;
const { FLOAT, DOUBLE } = TensorProto.DataType;
const INTEGERS = [8, 16, 32, 64].flatMap((bits) => [`int${bits}`, `uint${bits}`]);

const ort = createRequire(import.meta.url)(process.argv[2]);
ort.env.wasm.numThreads = 1;
const op = await createRuntime();

const node = (opType, input, output, attribute) => ({ opType, input, output: [output], attribute });

/** Runs a graph on the input 'x'. */
async function run(x, outputs, graph) {
  const code = TensorProto.DataType[x.dtype.toUpperCase()];
  const elemType = { float32: FLOAT, float64: DOUBLE }[x.dtype] ?? code;
  const input = [{ name: 'x', type: { tensorType: { elemType } } }];
  const model = ModelProto.encode({
    irVersion: 9,
    opsetImport: [{ version: 19 }],
    graph: { name: 'test', input, output: outputs.map((name) => ({ name })), ...graph },
  });
  const session = await ort.InferenceSession.create(model.finish());
  const results = await session.run({ x: toOnnx(ort, x) });
  return outputs.map((name) => fromOnnx(op, results[name]));
}

async function classify() {
  const rows = [
    [
      [255, 0, 255],
      [0, 0, 255],
    ],
    [
      [255, 255, 255],
      [0, 0, 255],
    ],
  ];
  const pixels = op.tensor(rows, { dtype: 'uint8' });
  const batch = pixels.to('float32').div(255).permute([2, 0, 1]).unsqueeze(0);
  const weights = [2, 0, 0, 0, 4, 4, -1, 2, 0];
  const [logits] = await run(batch, ['logits'], {
    initializer: [{ name: 'w', dataType: FLOAT, dims: [3, 3], floatData: weights }],
    node: [
      node('GlobalAveragePool', ['x'], 'pooled'),
      node('Flatten', ['pooled'], 'means'),
      node('MatMul', ['means', 'w'], 'logits'),
    ],
  });
  const powers = logits.exp();
  return {
    probabilities: powers.div(powers.sum()).toArray(),
    best: Number(logits.argmax().item()),
  };
}

async function transpose(dtype) {
  const x = op
    .tensor([
      [0, 1, 2],
      [3, 4, 100],
    ])
    .to(dtype);
  const toFloat = [{ name: 'to', type: AttributeProto.AttributeType.INT, i: FLOAT }];
  const [same, floats] = await run(x, ['same', 'floats'], {
    node: [node('Transpose', ['x'], 'same'), node('Cast', ['same'], 'floats', toFloat)],
  });
  return { dtype: same.dtype, values: same.to('float32').toArray(), asFloats: floats.toArray() };
}

const transposed = {};
for (const dtype of ['bool', ...INTEGERS, 'float16', 'float32', 'float64']) {
  transposed[dtype] = await transpose(dtype);
}
console.log(JSON.stringify({ classified: await classify(), transposed }));
