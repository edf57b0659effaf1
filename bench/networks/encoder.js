// torch.nn.TransformerEncoder, with GELU and with the norms after the residuals.

export const HEADS = 12;

/** The prefix of each layer's weights. */
export const layersOf = (weights) =>
  Object.keys(weights).flatMap((name) => name.match(/^layers\.\d+\.(?=norm1\.bias)/) ?? []);

/** Of `input`, [1, tokens, width]. */
export function encode(op, weights, input) {
  const [, tokens, width] = input.shape;
  const linear = (x, name) =>
    op.linear(x, weights[`${name}weight`], { bias: weights[`${name}bias`] });
  const norm = (x, name) =>
    op.layerNorm(x, width, { weight: weights[`${name}weight`], bias: weights[`${name}bias`] });
  return layersOf(weights).reduce((x, layer) => {
    const parts = linear(x, `${layer}self_attn.in_proj_`).view([tokens, 3, HEADS, -1]);
    const heads = op.scaledDotProductAttention(...parts.permute([1, 2, 0, 3]));
    const joined = heads.transpose(0, 1).reshape(x.shape);
    const y = norm(linear(joined, `${layer}self_attn.out_proj.`).add(x), `${layer}norm1.`);
    const hidden = linear(y, `${layer}linear1.`).gelu();
    return norm(linear(hidden, `${layer}linear2.`).add(y), `${layer}norm2.`);
  }, input);
}
