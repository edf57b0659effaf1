cmake_minimum_required(VERSION 3.24)
project(oplane VERSION 0.1.0 LANGUAGES C CXX)

option(OPLANE_TESTS "Build the GoogleTest suites and the C examples" ${PROJECT_IS_TOP_LEVEL})
option(OPLANE_INSTALL "Install the library, oplane.h and the CMake package" ${PROJECT_IS_TOP_LEVEL})
set(OPLANE_SANITIZE OFF CACHE STRING
  "Natively: ON for ASan and UBSan, fuzzer for those with Clang's libFuzzer, or thread for TSan")

include(cmake/compiler.cmake)

# Each layer is a folder of src/ and may use only the layers before it.
set(OPLANE_LAYERS core simd kernels executor lowering ops runtime capi)
include(cmake/layers.cmake)

if(EMSCRIPTEN)
  include(cmake/wasm_module.cmake)
endif()

if(OPLANE_SANITIZE STREQUAL "fuzzer")
  include(cmake/fuzzer.cmake)
endif()

if(OPLANE_INSTALL)
  include(cmake/install.cmake)
endif()

if(OPLANE_TESTS)
  enable_testing()
  include(cmake/tests.cmake)
endif()
