import * as jax from '@jax-js/jax';

/** Waits for an array to be in memory. `blockUntilReady` alone leaves a view or a formula lazy. */
function realised(array) {
  array._realizeSource();
  return array.blockUntilReady();
}

/** The call that runs `fn`, compiled, on the inputs. */
function jitted(fn, ...inputs) {
  const compiled = jax.jit(fn);
  return () => realised(compiled(...inputs.map((input) => input.ref)));
}

export async function load() {
  await jax.init('wasm');
  jax.defaultDevice('wasm');
  return {
    name: 'jax-js',
    key: 'jax',
    api: { np: jax.numpy, nn: jax.nn, lax: jax.lax, special: jax.scipySpecial, jitted, realised },
    // It keeps a bool in 32 bits.
    upload: ({ data, dtype, shape }) =>
      jax.numpy.array(dtype === 'bool' ? Int32Array.from(data) : data, { dtype, shape }),
    download: (array) => array.ref.dataSync(),
    release: (array) => array.dispose(),
  };
}
