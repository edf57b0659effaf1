// At most this many values of a result are compared, evenly spaced.
const COMPARED = 1000;

const copied = (view, copy) => {
  view.dispose();
  return copy;
};

const overlap = (a, b) =>
  a.buffer === b.buffer &&
  a.byteOffset < b.byteOffset + b.byteLength &&
  b.byteOffset < a.byteOffset + a.byteLength;

/**
 * Per library, the call to time. It leaves its result computed and in memory of its own, unless
 * the context asks for a bare view.
 */
const BINDERS = {
  oplane(call, op, tensors, context, isView) {
    const run = () => call(op, tensors, context);
    return isView && !context.bare ? (view = run()) => copied(view, view.clone()) : run;
  },
  numpy(call, np, tensors, context) {
    const run = () => call(np, tensors, context);
    const trial = run();
    if (tensors.includes(trial)) return () => run().copy();
    const shares = trial.data && tensors.some(({ data }) => overlap(data, trial.data));
    trial.dispose?.();
    return shares && !context.bare ? (view = run()) => copied(view, view.copy()) : run;
  },
  tfjs: (call, tf, tensors, context) => () => call(tf, tensors, context),
  async jax(call, api, tensors, context) {
    // Compiled, a function of no tensors would be a constant.
    if (tensors.length === 0) return () => api.realised(call(api, [], context));
    const run = api.jitted((...traced) => call(api, traced, context), ...tensors);
    // Two results in one place are an input, or a constant that was computed while compiling.
    const trials = [await run(), await run()];
    const shares = trials[0]._realizeSource() === trials[1]._realizeSource();
    for (const trial of trials) trial.dispose();
    const copy = (array) => api.realised(api.np.maximum(array.ref, array));
    return shares ? () => run().then(copy) : run;
  },
  ort(call, { model }, tensors, context) {
    const inputs = Object.fromEntries(tensors.map((tensor, i) => [`x${i}`, tensor]));
    const nodes = call(Object.keys(inputs), context);
    if (!nodes) throw new Error('ONNX has no such form');
    return model(inputs, nodes);
  },
};

function sample(values) {
  // An odd step reaches every column.
  const step = Math.ceil(values.length / COMPARED) | 1;
  const length = Math.ceil(values.length / step);
  return [values.length, ...Array.from({ length }, (_, i) => Number(values[i * step]))];
}

/**
 * Sets a library up to run a case, and runs it once. `result` is the number of values and then a
 * sample of them. Throws what the library throws if it does not take the case.
 */
export async function enter(library, entry, context, inputs) {
  const { api, key, name } = library;
  const release = (value) => typeof value === 'object' && library.release(value);
  const tensors = inputs.map(library.upload);
  const isView = 'view' in entry.layouts;
  const bind = (bare) => BINDERS[key](entry.calls[key], api, tensors, { ...context, bare }, isView);
  let call;
  const dispose = async () => {
    await call?.dispose?.();
    tensors.forEach(release);
  };

  try {
    call = await bind(false);
    const first = await call();
    const result = sample(typeof first === 'object' ? library.download(first) : [first]);
    release(first);
    if (context.bare) call = await bind(true);
    const repeat = async (count) => {
      for (let i = 0; i < count; i++) {
        const value = call();
        release(value instanceof Promise ? await value : value);
      }
    };
    return { name, result, repeat, dispose };
  } catch (error) {
    await dispose();
    throw error;
  }
}
