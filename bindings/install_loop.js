// The import through which emitted loops are compiled: see LoopHost in src/executor/emit/emitter.h.
/* global addToLibrary, wasmMemory, wasmTable */
addToLibrary({
  oplane_install_loop__deps: ['$wasmTable'],
  oplane_install_loop: (pointer, address, bytes) => {
    try {
      // A copy, since shared memory cannot be compiled.
      const code = new Uint8Array(wasmMemory.buffer, address >>> 0, bytes).slice();
      const instance = new WebAssembly.Instance(new WebAssembly.Module(code), {
        m: { m: wasmMemory },
      });
      wasmTable.set(pointer, instance.exports.loop);
      return 0;
    } catch (error) {
      return error.name === 'RangeError' ? 1 : 2;
    }
  },
});
