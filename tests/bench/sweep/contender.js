// At most this many values of a result are compared, evenly spaced.
const COMPARED = 1000;

const copied = (view, copy) => {
  view.dispose();
  return copy;
};

/** Per library, the call to time, which leaves its result computed and in memory of its own. */
const BINDERS = {
  oplane(call, op, tensors, context, isView) {
    const run = () => call(op, tensors, context);
    return isView ? (view = run()) => copied(view, view.clone()) : run;
  },
  numpy: (call, np, tensors, context, isView) => () => {
    const result = call(np, tensors, context);
    // Rounding an integer array gives a view of it, for one.
    const shares = result.flags?.OWNDATA === false || tensors.includes(result);
    if (!shares || (context.bare && !isView)) return result;
    return tensors.includes(result) ? result.copy() : copied(result, result.copy());
  },
  tfjs: (call, tf, tensors, context) => () => call(tf, tensors, context),
  jax(call, api, tensors, context) {
    // Compiled, a function of no tensors would be a constant.
    if (tensors.length === 0) return () => api.realised(call(api, [], context));
    return api.jitted((...traced) => call(api, traced, context), ...tensors);
  },
  ort(call, { model }, tensors, context) {
    const inputs = Object.fromEntries(tensors.map((tensor, i) => [`x${i}`, tensor]));
    return model(inputs, call(Object.keys(inputs), context));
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
  const bind = (copies) => BINDERS[key](entry.calls[key], api, tensors, context, copies);
  let call;
  const dispose = async () => {
    await call?.dispose?.();
    tensors.forEach(release);
  };

  try {
    call = await bind(isView);
    const first = await call();
    const result = sample(typeof first === 'object' ? library.download(first) : [first]);
    release(first);
    if (context.bare) call = await bind(false);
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
