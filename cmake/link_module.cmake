# oplane_link_modules(<flavour> [<library>...])
#
# The targets `module_<flavour>` and `threads_<flavour>`, which write to the folder <flavour>. That
# ends in `release`, or in `quick` to leave out Binaryen's optimiser. The libraries come before oplane's own,
# and so replace what they define again.
function(oplane_link_modules flavour)
  cmake_path(SET bindings NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../bindings)
  get_property(own_families GLOBAL PROPERTY OPLANE_OWN_FAMILIES)

  # By bindings/stand_ins.cpp. An outside family may have a real use for the last.
  set(replaced _ZNSt3__220__throw_system_errorEiPKc _embind_register_bigint _embind_register_emval
    _embind_register_memory_view _embind_register_std_wstring)
  if(NOT own_families)
    list(APPEND replaced siprintf)
  endif()
  list(TRANSFORM replaced PREPEND -Wl,--wrap=)

  foreach(target module_${flavour} threads_${flavour})
    add_executable(${target} EXCLUDE_FROM_ALL)
    target_link_libraries(${target} PRIVATE ${ARGN} oplane::oplane_bindings)
    target_link_options(${target} PRIVATE --profiling-funcs ${replaced}
      --no-entry -sMODULARIZE -sEXPORT_NAME=createModule -sFILESYSTEM=0
      # No code is built from strings, so the module runs under a strict Content Security Policy.
      -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
      # The wrapper supplies the memory and the instance. That leaves the glue nothing to load, and
      # its web flavour, which imports nothing, runs in every environment.
      -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm
      # The instance's exports keep their names, by which the wrapper finds some of them.
      -lexports.js
      -sIMPORTED_MEMORY -sINITIAL_MEMORY=1MB -sSTACK_SIZE=256KB
      # The function pointers below this are for emitted loops: LoopHost::kPlaces.
      -sTABLE_BASE=513)
    oplane_link_script(${target} ${bindings}/call_host.js)
    oplane_link_script(${target} ${bindings}/install_loop.js)
    oplane_link_script(${target} ${bindings}/resize_heap.js)
    if(flavour MATCHES "release$")
      oplane_link_for_download(${target})
    else()
      target_link_options(${target} PRIVATE -O1)
    endif()
    set_target_properties(${target} PROPERTIES
      LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${flavour})
  endforeach()

  target_link_options(module_${flavour} PRIVATE
    -sENVIRONMENT=web -sEXPORTED_RUNTIME_METHODS=UTF8ToString
    -Wl,--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release,--wrap=__cxa_guard_abort)
  set_target_properties(module_${flavour} PROPERTIES OUTPUT_NAME oplane)

  target_link_libraries(threads_${flavour} PRIVATE oplane::oplane_thread_bindings)
  target_link_options(threads_${flavour} PRIVATE -pthread -Wno-pthreads-mem-growth
    # Other threads only run steps, whose frames are at most 16 KB. Their stacks come out of the heap.
    -sDEFAULT_PTHREAD_STACK_SIZE=192KB
    -sENVIRONMENT=web,worker -sEXPORTED_RUNTIME_METHODS=UTF8ToString,PThread)
  oplane_link_script(threads_${flavour} ${bindings}/threaded/mailbox.js)
  set_target_properties(threads_${flavour} PROPERTIES OUTPUT_NAME oplane-threads)
endfunction()

function(oplane_link_script target script)
  target_link_options(${target} PRIVATE --js-library=${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

# Binaryen inlines little, since the compiler has done so where it pays. A second run of it also puts
# the functions in an order that compresses well, and drops their names.
function(oplane_link_for_download target)
  set(inlining --one-caller-inline-max-function-size=30 --flexible-inline-max-function-size=8)
  list(JOIN inlining , options)
  target_link_options(${target} PRIVATE -O3 -sBINARYEN_EXTRA_PASSES=${options})

  execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT
    OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(features bulk-memory exception-handling multivalue mutable-globals nontrapping-float-to-int
    reference-types relaxed-simd sign-ext simd threads)
  list(TRANSFORM features PREPEND --enable-)
  set(wasm $<TARGET_FILE_DIR:${target}>/$<TARGET_FILE_BASE_NAME:${target}>.wasm)
  cmake_path(SET order NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/order-functions.mjs)
  find_program(OPLANE_NODE node REQUIRED)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${order})
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${OPLANE_NODE} ${order} ${wasm}
    COMMAND ${binaryen}/bin/wasm-opt ${features} ${inlining} --low-memory-unused -O3
            --reorder-functions-by-name ${wasm} -o ${wasm})
endfunction()
