// Places the same logical values in memory in different ways.
const { DTYPES, sizeOf } = require('./dtypes');
const { HostTensor } = require('./host');

// Fills the gaps between a view's elements. It is also a valid bool.
const GUARD_BYTE = 0x01;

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
  const { strides, offset } = LAYOUTS[layout](shape);
  const positions = positionsOf({ shape, strides, offset });
  const length = positions.reduce((last, position) => Math.max(last, position), offset) + 5;
  const flat = HostTensor.filled(dtype, [length], GUARD_BYTE);
  const { parts } = DTYPES[dtype];
  positions.forEach((position, i) => {
    for (let part = 0; part < parts; part++) {
      flat.storage[position * parts + part] = host.storage[i * parts + part];
    }
  });
  return flat;
}

/** Uploads `host` in a layout. Returns the `view` and the flat `base` tensor under it. */
function place(op, host, layout) {
  const { strides, offset } = LAYOUTS[layout](host.shape);
  const base = spread(host, layout).upload(op);
  return { base, view: base.asStrided(host.shape, strides, offset) };
}

module.exports = { GUARD_BYTE, LAYOUTS, place, positionsOf, rowMajor, spread };
