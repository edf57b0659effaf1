// Runs the family from JavaScript, given the folder that `npm run build:module` wrote.
import { join } from 'node:path';
import { createRuntime } from 'oplane';

const op = await createRuntime({ wasm: join(process.argv[2], 'oplane.wasm') });

// A second of 440 Hz, too loud and off centre.
const tone = op.tensor(
  Float32Array.from({ length: 8000 }, (_, i) => 3 * Math.sin((2 * Math.PI * 440 * i) / 8000)),
);
const plan = op.plan((x) => x.softClip().sub(0.1).zeroCrossings(), [tone]);
console.log(plan.explain());
console.log(`${plan.run().item()} crossings`);
