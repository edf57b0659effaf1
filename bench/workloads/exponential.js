import { SIZE, uniform } from '../harness/inputs.js';

/**
 * A float32 operator on operands uniform in `domains`. `formula` is its JS source, so that each
 * plain loop is compiled on its own. The other fields are its names in the peers that have it.
 */
function workload(name, domains, formula, { numpy, tfjs, ort, jax }) {
  const names = ['x', 'y'].slice(0, domains.length);
  const calling = (member) => (inputs, library) => {
    const operands = Object.values(inputs);
    return () => library[member](...operands);
  };
  const loop = `for (let i = 0; i < out.length; i++) out[i] = ${formula}; return out;`;
  return {
    name: `${name}_f32`,
    target: 2,
    tolerance: 2 ** -20,
    inputs: () =>
      Object.fromEntries(names.map((key, i) => [key, uniform('float32', ...domains[i])])),
    oplane: calling(name),
    numpy: numpy && calling(numpy),
    tfjs: tfjs && calling(tfjs),
    ort: ort && ((inputs, { model }) => model(inputs, { result: [ort, names] })),
    jax:
      jax && ((inputs, { jitted, np, nn }) => jitted(np[jax] ?? nn[jax], ...Object.values(inputs))),
    js({ x, y }) {
      // eslint-disable-next-line no-new-func -- A shared loop would slow the plain JS peer.
      const run = new Function('out', 'x', 'y', loop);
      const out = new Float32Array(SIZE);
      return () => run(out, x, y);
    },
  };
}

const AROUND_ZERO = [-10, 10];
const POSITIVE = [0, 10];

/** One of Math's functions, which every peer but those `lacking` has under its usual name. */
function standard(name, domain, lacking = []) {
  const peers = {
    numpy: name.replace(/^a/, 'arc'),
    tfjs: name,
    ort: name[0].toUpperCase() + name.slice(1),
    jax: name,
  };
  for (const peer of lacking) delete peers[peer];
  return workload(name, [domain], `Math.${name}(x[i])`, peers);
}

export default [
  { ...standard('exp', AROUND_ZERO), name: 'exp' },
  workload('exp2', [AROUND_ZERO], '2 ** x[i]', { numpy: 'exp2', jax: 'exp2' }),
  standard('expm1', AROUND_ZERO, ['ort']),
  standard('log', POSITIVE),
  standard('log2', POSITIVE, ['tfjs', 'ort']),
  standard('log10', POSITIVE, ['tfjs', 'ort']),
  standard('sinh', AROUND_ZERO),
  standard('cosh', AROUND_ZERO),
  standard('tanh', AROUND_ZERO),
  standard('asinh', AROUND_ZERO),
  standard('acosh', [1, 10]),
  standard('atanh', [-1, 1]),
  workload('sigmoid', [AROUND_ZERO], '1 / (1 + Math.exp(-x[i]))', {
    tfjs: 'sigmoid',
    ort: 'Sigmoid',
    jax: 'sigmoid',
  }),
  workload('silu', [AROUND_ZERO], 'x[i] / (1 + Math.exp(-x[i]))', { jax: 'silu' }),
  workload(
    'logaddexp',
    [POSITIVE, POSITIVE],
    'Math.max(x[i], y[i]) + Math.log1p(Math.exp(-Math.abs(x[i] - y[i])))',
    { numpy: 'logaddexp', jax: 'logaddexp' },
  ),
  workload('pow', [POSITIVE, [-3, 3]], 'x[i] ** y[i]', {
    numpy: 'power',
    tfjs: 'pow',
    ort: 'Pow',
    jax: 'power',
  }),
];
