# `oplane_simde`: the wasm SIMD intrinsics for a native compiler. Empty under Emscripten.

include_guard(GLOBAL)

add_library(oplane_simde INTERFACE)
if(EMSCRIPTEN)
  return()
endif()

# The toolchain that the npm scripts install has a copy.
file(GLOB toolchains "$ENV{HOME}/.cache/oplane/emscripten-*")
find_path(OPLANE_SIMDE_DIR simde/wasm/simd128.h HINTS ${toolchains} PATH_SUFFIXES include)
if(NOT OPLANE_SIMDE_DIR)
  message(STATUS "SIMDe is not installed; downloading it (or set OPLANE_SIMDE_DIR)")
  include(FetchContent)
  FetchContent_Declare(simde
    GIT_REPOSITORY https://github.com/simd-everywhere/simde.git GIT_TAG v0.8.2 GIT_SHALLOW ON
    GIT_SUBMODULES "" SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(simde)
  set(OPLANE_SIMDE_DIR ${simde_SOURCE_DIR})
endif()

# SIMDe's neighbours in a conda prefix must not shadow the system's headers.
set(isolated ${CMAKE_CURRENT_BINARY_DIR}/simde-include)
file(MAKE_DIRECTORY ${isolated})
file(CREATE_LINK ${OPLANE_SIMDE_DIR}/simde ${isolated}/simde SYMBOLIC)
target_include_directories(oplane_simde SYSTEM INTERFACE ${isolated})
