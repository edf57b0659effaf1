// Checked with the DOM's types, and without Node's.
import { createRuntime } from 'oplane';
import { fromImageData, toAudioBuffer, toImageData } from 'oplane/interop';
import { writeNpy } from 'oplane/io';

export async function play(canvas: CanvasRenderingContext2D, source: AudioBufferSourceNode) {
  await createRuntime({ wasm: await fetch('oplane.wasm') });
  using op = await createRuntime({ wasm: await WebAssembly.compileStreaming(fetch('a.wasm')) });
  using x = fromImageData(op, canvas.getImageData(0, 0, 1, 1));
  canvas.putImageData(toImageData(x), 0, 0);
  source.buffer = toAudioBuffer(x, { sampleRate: 8000 });
  // From TypeScript 5.9 this takes only an array whose type rules out shared memory.
  new Blob([writeNpy(x)]);
  // @ts-expect-error It is an ImageData.
  source.buffer = toImageData(x);
}
