// Turns a YOLO-style detector's output into boxes: best class, threshold, select, suppress.
//   node detect-boxes.mjs <[1, 4 + classes, anchors] as .npy or raw float32> [raw's classes, or 80]
import { readFileSync } from 'node:fs';
import { createRuntime } from 'oplane';
import { isNpy, readNpyFile } from './npy-file.mjs';
import { runAsProgram } from './program.mjs';

/**
 * Plans the decoding of `output`, whose rows are the centre's x and y, the width, the height, and
 * then each class's score. A run gives `boxes` (x1, y1, x2, y2), `scores` and `classes`, best first.
 */
export function planDetection(op, output, { minScore = 0.25, iouThreshold = 0.45 } = {}) {
  return op.plan(
    (prediction) => {
      const anchors = prediction.index(0).T;
      // How many pass, and how many survive, is known only when the plan runs.
      const passed = anchors.index(anchors.index(':, 4:').amax({ dim: 1 }).gt(minScore));
      const [centre, reach] = [passed.index(':, :2'), passed.index(':, 2:4').mul(0.5)];
      const boxes = op.cat([centre.sub(reach), centre.add(reach)], { dim: 1 });
      const { values: scores, indices: classes } = passed.index(':, 4:').max({ dim: 1 });
      const kept = op.batchedNms(boxes, scores, classes, iouThreshold);
      return { boxes: boxes.index(kept), scores: scores.index(kept), classes: classes.index(kept) };
    },
    [output],
  );
}

function readOutput(op, path, classCount) {
  if (isNpy(path)) {
    const layout = '[1, 4 + classes, anchors]';
    const output = readNpyFile(op, path, [3], layout);
    if (output.shape[0] === 1 && output.shape[1] > 4) return output.to('float32');
    throw new Error(`the array has shape [${output.shape.join(', ')}]; expected ${layout}`);
  }
  const file = readFileSync(path);
  const rows = 4 + Number(classCount);
  if (!(rows > 4) || file.length % (4 * rows) !== 0) {
    throw new Error(
      `${file.length} bytes are not float32 rows for a box and ${classCount} classes`,
    );
  }
  return op.tensor(file).view('float32').view([1, rows, -1]);
}

await runAsProgram(import.meta.url, async (path, classCount = '80') => {
  const op = await createRuntime();
  const output = readOutput(op, path, classCount);
  const { boxes, scores, classes } = planDetection(op, output).run();

  console.log(`${scores.size} boxes`);
  boxes.toNumbers().forEach((box, i) => {
    const [label, score] = [classes.index(i).toNumber(), scores.index(i).toNumber()];
    console.log(
      `class ${label}, score ${score.toFixed(3)}: ${box.map((x) => x.toFixed(1)).join(', ')}`,
    );
  });
});
