// The nodes of an ONNX model that applies an operator along `dim`, or null if ONNX cannot.

export function reducingNodes(type, [x], { dim }) {
  if (type.startsWith('Arg')) return dim === undefined ? null : { y: [type, [x], { axis: dim }] };
  if (dim === undefined) return { y: [type, [x]] };
  return { axes: ['Constant', [], { value_ints: [dim] }], y: [type, [x, 'axes']] };
}

export function scanningNodes(type, [x], { dim }) {
  if (type !== 'CumSum') return { y: [type, [x], { axis: dim }] };
  return { axis: ['Constant', [], { value_int: dim }], y: [type, [x, 'axis']] };
}
