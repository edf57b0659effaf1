// Places the same logical values in memory in different ways.
const { DTYPES, sizeOf, widthOf } = require('./dtypes');
const { HostTensor } = require('./host');

// Fills the gaps between a view's elements. It is also a valid bool.
const GUARD_BYTE = 0x01;
const GUARD_WORD = new Uint8Array(8).fill(GUARD_BYTE).buffer;

/** A tensor of nothing but guard bytes. */
function guards({ dtype, shape }) {
  const { Storage, parts } = DTYPES[dtype];
  const [guard] = new Storage(GUARD_WORD);
  return new HostTensor(dtype, shape, new Storage(sizeOf(shape) * parts).fill(guard));
}

function rowMajor(shape) {
  return shape.map((_, dim) => sizeOf(shape.slice(dim + 1).map((extent) => extent || 1)));
}

/** Each gives the `strides` and `offset` for a shape. */
const LAYOUTS = {
  dense: (shape) => ({ strides: rowMajor(shape), offset: 0 }),
  offset: (shape) => ({ strides: rowMajor(shape), offset: 3 }),
  transposed: (shape) => ({ strides: rowMajor(shape.toReversed()).reverse(), offset: 0 }),
  padded: (shape) => ({ strides: rowMajor(shape.map((extent) => extent + 1)), offset: 0 }),
  strided: (shape) => ({ strides: rowMajor(shape).map((stride) => 3 * stride), offset: 1 }),
  reversed: (shape) => ({
    strides: rowMajor(shape).map((stride) => -stride),
    offset: Math.max(sizeOf(shape) - 1, 0),
  }),
};

/** Whether `host` holds the same bits at every position along `dim`. */
function repeatsAlong({ dtype, shape, storage }, dim) {
  const bytes = new Uint8Array(storage.buffer);
  const step = sizeOf(shape.slice(dim + 1)) * widthOf(dtype);
  const period = step * shape[dim];
  return bytes.every((byte, at) => at % period < step || byte === bytes[at - step]);
}

/** A layout for `host` that is permuted, sliced and flipped by `dice`, and expanded if it can be. */
function randomLayout(host, dice) {
  const { shape } = host;
  const unplaced = [...shape.keys()];
  const strides = [];
  let [span, offset] = [1, dice.below(4)];
  while (unplaced.length > 0) {
    const [dim] = unplaced.splice(dice.oneIn(2) ? -1 : dice.below(unplaced.length), 1);
    strides[dim] = 0;
    if (repeatsAlong(host, dim) && !dice.oneIn(3)) continue;
    const stride = dice.oneIn(5) ? 2 * span : span;
    const flips = dice.oneIn(5) && shape[dim] > 0;
    strides[dim] = flips ? -stride : stride;
    if (flips) offset += (shape[dim] - 1) * stride;
    span = stride * (shape[dim] || 1) + Number(dice.oneIn(5));
  }
  return { strides, offset };
}

/** A layout is a key of `LAYOUTS`, or `strides` and an `offset`. */
const resolve = (layout, shape) => (typeof layout === 'string' ? LAYOUTS[layout](shape) : layout);

/** The storage position of each element, in row-major order. */
function positionsOf({ shape, strides, offset }) {
  let positions = [offset];
  shape.forEach((extent, dim) => {
    const outer = positions;
    positions = [];
    for (const start of outer) {
      for (let i = 0; i < extent; i++) positions.push(start + i * strides[dim]);
    }
  });
  return positions;
}

/** The flat storage that holds `host` in a layout, with guard bytes all around its elements. */
function spread(host, layout) {
  const { dtype, shape } = host;
  const { strides, offset } = resolve(layout, shape);
  const positions = positionsOf({ shape, strides, offset });
  const length = positions.reduce((a, b) => (a > b ? a : b), offset) + 5;
  const flat = guards({ dtype, shape: [length] });
  const { parts } = DTYPES[dtype];
  for (let i = 0; i < positions.length; i++) {
    for (let part = 0; part < parts; part++) {
      flat.storage[positions[i] * parts + part] = host.storage[i * parts + part];
    }
  }
  return flat;
}

/** Uploads `host` in a layout. Returns the `view`, the flat `base` under it and what that `holds`. */
function place(op, host, layout) {
  const { strides, offset } = resolve(layout, host.shape);
  const holds = spread(host, { strides, offset });
  const base = holds.upload(op);
  return { base, holds, view: base.asStrided(host.shape, strides, offset) };
}

module.exports = { LAYOUTS, guards, place, positionsOf, randomLayout, rowMajor, spread };
