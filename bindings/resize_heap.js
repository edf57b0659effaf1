// Grows the memory by a fifth, or by less when its limit is near. Emscripten's version gives up at
// a twentieth, which puts the last 50 MiB of a 1 GiB limit out of reach.
/* global addToLibrary, growMemory, wasmMemory */
addToLibrary({
  emscripten_resize_heap__deps: ['$growMemory'],
  emscripten_resize_heap: (needed) => {
    const size = wasmMemory.buffer.byteLength;
    // A page short of 4 GiB, so that the size fits in 32 bits.
    const most = 2 ** 32 - 2 ** 16;
    // Another thread may have grown it meanwhile.
    if (needed <= size) return true;
    for (let step = Math.min(size / 5, 96 * 2 ** 20); ; step /= 2) {
      const wanted = Math.max(needed, size + step);
      if (wanted <= most && growMemory(wanted)) return true;
      if (wanted === needed) return false;
    }
  },
});
