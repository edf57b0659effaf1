#include <emscripten/em_macros.h>

// By this export, js/src/bridge/native.ts knows a module whose kernels use relaxed SIMD.
extern "C" EMSCRIPTEN_KEEPALIVE void oplane_relaxed() {}
