import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createRuntime } from 'oplane';
import { fromOnnx, toOnnx } from 'oplane/interop';
import { root } from '../../scripts/lib/process.mjs';
import { NEWEST_NODE, nodeEnvironment } from '../../scripts/lib/toolchain.mjs';
import { command, commandWith } from '../support/command.js';
import { expectEarlyRefusal } from '../support/refusal.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const TIMEOUT = 5 * 60_000;
const ort = createRequire(import.meta.url)('onnxruntime-web');
const op = await createRuntime();

const native = temporaryFolder();
beforeAll(() => {
  cpSync(join(root, 'tests/interop/onnx-node'), native, { recursive: true });
  // Its script would only download what a GPU needs.
  command(native, 'npm', 'ci', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund');
}, TIMEOUT);

const FOLDERS = { 'onnxruntime-web': root, 'onnxruntime-node': native };

// The newest Node has Float16Array, which changes how ONNX Runtime holds float16.
describe.each(
  Object.keys(FOLDERS).flatMap((name) => [20, NEWEST_NODE].map((node) => [name, node])),
)('through a session of %s, on Node %i or later', (name, node) => {
  let results;
  // ONNX Runtime cannot load its wasm within Jest's sandbox.
  beforeAll(() => {
    const run = commandWith({ ...nodeEnvironment(node), ORT_DISABLE_TELEMETRY: '1' });
    const folder = join(FOLDERS[name], 'node_modules', name);
    results = JSON.parse(run(root, 'node', 'tests/interop/onnx-sessions.js', folder));
  }, TIMEOUT);

  test('pre-processes, runs a model and post-processes', () => {
    // The means of the channels are 0.5, 0.25 and 1, so the logits are 0, 3 and 1.
    const total = 1 + Math.exp(3) + Math.E;
    const expected = [1, Math.exp(3), Math.E].map((power) => expect.closeTo(power / total, 6));
    expect(results.classified).toEqual({ probabilities: [expected], best: 1 });
  });

  test('ONNX Runtime reads and writes each dtype as oplane does', () => {
    expect(Object.keys(results.transposed)).toHaveLength(12);
    for (const [dtype, result] of Object.entries(results.transposed)) {
      const values =
        dtype === 'bool'
          ? [
              [0, 1],
              [1, 1],
              [1, 1],
            ]
          : [
              [0, 3],
              [1, 4],
              [2, 100],
            ];
      expect(result).toEqual({ dtype, asFloats: values, values });
    }
  });
});

test('rank 0, empty shapes and 64-bit integers', () => {
  const scalar = toOnnx(ort, op.tensor(2n ** 62n + 1n));
  expect([scalar.type, scalar.dims, scalar.data[0]]).toEqual(['int64', [], 2n ** 62n + 1n]);
  expect(fromOnnx(op, scalar).toArray()).toBe(2n ** 62n + 1n);
  expect(fromOnnx(op, toOnnx(ort, op.zeros([0, 3]))).shape).toEqual([0, 3]);
});

test('the copy outlives its tensor', () => {
  const copy = op.scope(() => toOnnx(ort, op.tensor([1, 2])));
  op.tensor([8, 9]);
  expect([...copy.data]).toEqual([1, 2]);
});

test('refusals', () => {
  const half = op.ones([1], { dtype: 'bfloat16' });
  const gone = new ort.Tensor('float32', [1]);
  gone.dispose();
  const onGpu = ort.Tensor.fromGpuBuffer({}, { dataType: 'float32', dims: [1] });
  expectEarlyRefusal(op, 'UNSUPPORTED_DTYPE', "to('float32')", () => toOnnx(ort, half));
  expectEarlyRefusal(op, 'INVALID_ARGUMENT', "toOnnx: 'ort' is a Tensor", () => toOnnx(half));
  expectEarlyRefusal(op, 'UNSUPPORTED_DTYPE', 'is string', () =>
    fromOnnx(op, new ort.Tensor(['a'])),
  );
  expectEarlyRefusal(op, 'DISPOSED', 'fromOnnx', () => fromOnnx(op, gone));
  expectEarlyRefusal(op, 'INVALID_ARGUMENT', 'getData()', () => fromOnnx(op, onGpu));
  expectEarlyRefusal(op, 'INVALID_ARGUMENT', 'an ONNX Runtime tensor', () => fromOnnx(op, {}));
});
