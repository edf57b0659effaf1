# The package's WebAssembly module and its glue: `module_release`, and `module_quick` for the edit
# loop, which links the same objects without Binaryen's optimiser. `threads_release` and
# `threads_quick` link them with pthreads.

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)

add_library(oplane_bindings OBJECT ${sources})
target_link_libraries(oplane_bindings PUBLIC oplane_runtime embind)
target_compile_options(oplane_bindings PRIVATE -Oz)
# Compiled as the runtime is, so that the linker can inline a call into its export.
set_source_files_properties(bindings/calls.cpp PROPERTIES COMPILE_OPTIONS "-O2;-flto")
target_compile_definitions(oplane_bindings PUBLIC EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

add_library(oplane_thread_bindings OBJECT bindings/threaded/threads.cpp)
target_link_libraries(oplane_thread_bindings PUBLIC oplane_bindings)
target_compile_options(oplane_thread_bindings PRIVATE -Oz -pthread)

# As an installation names them.
add_library(oplane::oplane_bindings ALIAS oplane_bindings)
add_library(oplane::oplane_thread_bindings ALIAS oplane_thread_bindings)

include(${CMAKE_CURRENT_LIST_DIR}/link_module.cmake)
oplane_link_modules(release)
oplane_link_modules(quick)

# The modules of the platform relaxed128.
add_library(oplane_relaxed OBJECT ${OPLANE_RELAXED_FILES} bindings/relaxed/mark.cpp)
target_link_libraries(oplane_relaxed PRIVATE oplane_headers)
target_compile_options(oplane_relaxed PRIVATE -mrelaxed-simd)
oplane_link_modules(relaxed_release oplane_relaxed)
oplane_link_modules(relaxed_quick oplane_relaxed)
