# The WebAssembly module and its glue: `module_release`, and `module_quick` for the edit loop,
# which links the same objects without Binaryen's optimiser. `threads_release` and `threads_quick`
# link them with pthreads.

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)

add_library(oplane_bindings OBJECT ${sources})
target_link_libraries(oplane_bindings PUBLIC oplane_runtime embind)
target_compile_options(oplane_bindings PRIVATE -Oz)
# Compiled as the runtime is, so that the linker can inline a call into its export.
set_source_files_properties(bindings/module.cpp PROPERTIES COMPILE_OPTIONS "-O2;-flto")
target_compile_definitions(oplane_bindings PUBLIC EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
set(call_host ${PROJECT_SOURCE_DIR}/bindings/call_host.js)
set_target_properties(oplane_bindings PROPERTIES INTERFACE_LINK_DEPENDS ${call_host})
target_link_options(oplane_bindings INTERFACE
  --js-library=${call_host}
  --no-entry -sMODULARIZE -sEXPORT_NAME=createModule -sFILESYSTEM=0
  # No code is built from strings, so the module runs under a strict Content Security Policy.
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
  # The wrapper supplies the memory and the instance. That leaves the glue nothing to load, and
  # its web flavour, which imports nothing, runs in every environment.
  -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm
  # The instance's exports keep their names, by which the wrapper finds three of them.
  -lexports.js
  -sIMPORTED_MEMORY -sINITIAL_MEMORY=1MB -sSTACK_SIZE=256KB)

add_library(oplane_thread_bindings OBJECT EXCLUDE_FROM_ALL bindings/threaded/threads.cpp)
target_link_libraries(oplane_thread_bindings PUBLIC oplane_bindings)
target_compile_options(oplane_thread_bindings PRIVATE -Oz -pthread)
set(mailbox ${PROJECT_SOURCE_DIR}/bindings/threaded/mailbox.js)

function(oplane_add_module flavour)
  add_executable(module_${flavour} EXCLUDE_FROM_ALL)
  target_link_libraries(module_${flavour} PRIVATE oplane_bindings)
  target_link_options(module_${flavour} PRIVATE ${ARGN}
    -sENVIRONMENT=web -sEXPORTED_RUNTIME_METHODS=UTF8ToString)
  set_target_properties(module_${flavour} PROPERTIES
    OUTPUT_NAME oplane RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${flavour})

  add_executable(threads_${flavour} EXCLUDE_FROM_ALL)
  target_link_libraries(threads_${flavour} PRIVATE oplane_bindings oplane_thread_bindings)
  target_link_options(threads_${flavour} PRIVATE ${ARGN} -pthread -Wno-pthreads-mem-growth
    --js-library=${mailbox} -sENVIRONMENT=web,worker -sEXPORTED_RUNTIME_METHODS=UTF8ToString,PThread)
  set_target_properties(threads_${flavour} PROPERTIES LINK_DEPENDS ${mailbox}
    OUTPUT_NAME oplane-threads RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${flavour})
endfunction()

oplane_add_module(release -O3)
oplane_add_module(quick -O1 --profiling-funcs)
