import * as jax from '@jax-js/jax';

/** The call that runs `fn`, compiled, on the inputs. jax-js is lazy, so it waits for the result. */
function jitted(fn, ...inputs) {
  const compiled = jax.jit(fn);
  return () => compiled(...inputs.map((input) => input.ref)).blockUntilReady();
}

export async function load() {
  await jax.init('wasm');
  jax.defaultDevice('wasm');
  return {
    name: 'jax-js',
    key: 'jax',
    api: { np: jax.numpy, nn: jax.nn, jitted },
    upload: ({ data, dtype, shape }) => jax.numpy.array(data, { dtype, shape }),
    download: (array) => array.ref.dataSync(),
    release: (array) => array.dispose(),
  };
}
