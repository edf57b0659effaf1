// Checked with Node's types, and without the DOM's.
import { readFileSync } from 'node:fs';
import { createRuntime } from 'oplane';
import { fromImageData, toImageData } from 'oplane/interop';

export async function widthOfImage(signal: AbortSignal): Promise<number> {
  await createRuntime({ wasm: new URL('file:///oplane.wasm') });
  // @ts-expect-error A number says nothing of where the module is.
  await createRuntime({ wasm: 1 });
  using op = await createRuntime({ wasm: readFileSync('oplane.wasm') });
  using x = fromImageData(op, { width: 1, height: 1, data: Buffer.alloc(4) });
  op.plan((t) => t.neg(), [x]).run({ stream: op.stream(), signal });
  // @ts-expect-error The result has a type, even here.
  void toImageData(x).depth;
  return toImageData(x).width;
}
