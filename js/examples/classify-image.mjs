// Classifies an image with a MobileNetV2 of any width, whose weights are torchvision's state_dict.
//   node classify-image.mjs <a PPM, PGM, PAM or .npy file> <a .safetensors file> [a label per line]
import { readFileSync } from 'node:fs';
import { createRuntime } from 'oplane';
import { readSafetensors } from 'oplane/io';
import { IMAGENET, readPixels } from './image-to-input.mjs';
import { runAsProgram } from './program.mjs';

const LAST_BLOCK = 18;
const STRIDED_BLOCKS = [0, 2, 4, 7, 14];
const [SHORTER_SIDE, CROP] = [256, 224];

/** The layers of each block: the names of their convolution and norm, and how they are applied. */
export const BLOCKS = Array.from({ length: LAST_BLOCK + 1 }, (_, block) => {
  const name = (...path) => ['features', block, ...path].join('.');
  const stride = STRIDED_BLOCKS.includes(block) ? 2 : 1;
  const activated = (...path) => ({ conv: name(...path, 0), norm: name(...path, 1), clamps: true });
  if (block === 0 || block === LAST_BLOCK) return [{ ...activated(), stride }];
  const widening = block === 1 ? [] : [activated('conv', 0)];
  const next = widening.length;
  return [
    ...widening,
    { ...activated('conv', next), stride, isDepthwise: true },
    { conv: name('conv', next + 1), norm: name('conv', next + 2) },
  ];
});

/** The logits of `images`, which are [batch, 3, height, width]. */
export function mobileNet(op, weights, images) {
  const get = (name) => {
    if (name in weights) return weights[name].to(images.dtype);
    throw new Error(`there is no tensor '${name}'; expected the weights of a MobileNetV2`);
  };
  function apply(x, { conv, norm, stride, isDepthwise, clamps }) {
    const filters = get(`${conv}.weight`);
    const groups = isDepthwise ? x.shape[1] : 1;
    const y = op
      .conv2d(x, filters, { stride, padding: filters.shape[2] >> 1, groups })
      .batchNorm(get(`${norm}.running_mean`), get(`${norm}.running_var`), {
        weight: get(`${norm}.weight`),
        bias: get(`${norm}.bias`),
      });
    return clamps ? y.relu6() : y;
  }
  // A block that keeps its input's shape adds the input to its result.
  const features = BLOCKS.reduce((x, layers) => {
    const y = layers.reduce(apply, x);
    return layers.length > 1 && `${y.shape}` === `${x.shape}` ? y.add(x) : y;
  }, images);
  const pooled = op.adaptiveAvgPool2d(features, 1).flatten({ startDim: 1 });
  return op.linear(pooled, get('classifier.1.weight'), { bias: get('classifier.1.bias') });
}

/** Scales uint8 `pixels`, [height, width, 3 or 4], and takes their centre, as torchvision does. */
export function centreCrop(op, pixels) {
  const sides = pixels.shape.slice(0, 2);
  const size = sides.map((side) => Math.floor((SHORTER_SIDE * side) / Math.min(...sides)));
  const rgb = pixels.index('None, ..., :3').movedim(3, 1).div(255);
  const resized = op.interpolate(rgb, { size, mode: 'bilinear', antialias: true });
  // Python rounds a half to the even number.
  const [top, left] = size.map((side) => ((side - CROP) >> 1) + ((side - CROP) % 4 === 3));
  const [mean, std] = [IMAGENET.mean, IMAGENET.std].map((v) => op.tensor(v).view([3, 1, 1]));
  return resized.narrow(2, top, CROP).narrow(3, left, CROP).sub(mean).div(std);
}

/** What `action` gives. If it fails, the error is reported under `path`. */
function blaming(path, action) {
  try {
    return action();
  } catch (error) {
    throw Object.assign(error, { path });
  }
}

await runAsProgram(
  import.meta.url,
  async (imagePath, weightsPath, labelsPath) => {
    if (weightsPath === undefined) throw new Error('expected the path of the weights after it');
    const op = await createRuntime();
    const input = centreCrop(op, readPixels(op, imagePath));
    const logits = blaming(weightsPath, () => {
      const weights = readSafetensors(op, readFileSync(weightsPath));
      return op.plan((x) => mobileNet(op, weights, x).select(0, 0), [input]).run();
    });
    const labels = labelsPath ? readFileSync(labelsPath, 'utf8').split('\n') : [];
    const { values, indices } = logits.softmax(0).topk(Math.min(5, logits.size));
    const shares = values.toNumbers(1);
    indices.toNumbers(1).forEach((index, rank) => {
      console.log(
        `${(100 * shares[rank]).toFixed(1)} % ${labels[index]?.trim() ?? `class ${index}`}`,
      );
    });
  },
  'the paths of an image and of weights',
);
