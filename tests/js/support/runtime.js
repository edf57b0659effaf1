const { OplaneError } = require('../../..');
const refusalOf = require('../../support/refusal.cjs');
const { sizeOf } = require('./dtypes');

/** The two platforms that between them run every kernel. */
const ENGINE_PLATFORMS = ['simd128', 'scalar'];

const expectRefusal = refusalOf(OplaneError);

/** `op.memory()` without the heap's size, which never shrinks. */
function liveMemory(op) {
  const { tensors, bytes } = op.memory();
  return { tensors, bytes };
}

/** 0, 1, 2, … in the given shape. */
function iota(op, shape, dtype = 'float32') {
  const length = sizeOf(shape);
  return op.tensor(
    Array.from({ length }, (_, i) => i),
    { shape, dtype },
  );
}

module.exports = { ENGINE_PLATFORMS, expectRefusal, iota, liveMemory };
