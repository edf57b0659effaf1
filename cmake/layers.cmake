# A library `oplane_<layer>` for each of OPLANE_LAYERS, and `oplane::oplane` for the C API.

include(${CMAKE_CURRENT_LIST_DIR}/simde.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hot_files.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/primitives.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/families.cmake)

foreach(path IN LISTS OPLANE_LOOP_FILES OPLANE_CALL_PATH_FILES)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/${path})
    message(SEND_ERROR "cmake/hot_files.cmake lists ${path}, which does not exist")
  endif()
endforeach()

function(oplane_optimise_for_wasm)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    if(path IN_LIST OPLANE_LOOP_FILES)
      set(level ${fast})
    elseif(path IN_LIST OPLANE_CALL_PATH_FILES)
      set(level -O2 -flto)
    elseif(path MATCHES "^src/kernels/dense/")
      set(level -Os -fno-unroll-loops)
    elseif(path MATCHES "^src/(simd|kernels)/")
      message(SEND_ERROR "${path} would be compiled for size; list it in cmake/hot_files.cmake")
    else()
      set(level -Oz)
    endif()
    # A level turns vectorisation back on, unless these follow it.
    list(APPEND level -fno-vectorize -fno-slp-vectorize)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${level}")
  endforeach()
endfunction()

# Under a sanitizer, code takes far longer to optimise than the tests take to run it.
function(oplane_shorten_sanitized_build layer)
  if(layer MATCHES "^(lowering|ops|capi)$")
    target_compile_options(oplane_${layer} PRIVATE -O0)
  elseif(NOT OPLANE_SANITIZE STREQUAL "thread")
    target_compile_options(oplane_${layer} PRIVATE -Og)
  endif()
  if(layer MATCHES "^(kernels|executor|lowering|ops|capi)$")
    target_precompile_headers(oplane_${layer} PRIVATE
      <algorithm> <array> <cmath> <memory> <optional> <span> <string> <vector>)
  endif()
endfunction()

file(GLOB_RECURSE layered_files CONFIGURE_DEPENDS src/*.h src/*.cpp)
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} "-DLAYERS=${OPLANE_LAYERS}" -DSRC=${PROJECT_SOURCE_DIR}/src
          -P ${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${layered_files} ${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake
  COMMENT "Checking the layers' includes"
  VERBATIM)
add_custom_target(oplane_check_layers DEPENDS layers.checked)

# At the top of the build tree, so that ccache sees the same path when this is a subproject.
set(OPLANE_GENERATED ${CMAKE_BINARY_DIR}/oplane-generated)
oplane_declare_primitives(${OPLANE_GENERATED}/kernels/primitives.h)

# Each folder of src/ops is a family.
file(GLOB OPLANE_FAMILIES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/ops src/ops/*)
oplane_write_registry(${OPLANE_GENERATED}/families.cpp ${OPLANE_FAMILIES})

add_library(oplane_headers INTERFACE)
target_include_directories(oplane_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${OPLANE_GENERATED}>)
target_link_libraries(oplane_headers INTERFACE $<BUILD_INTERFACE:oplane_simde>)
add_dependencies(oplane_headers oplane_check_layers)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(oplane_headers INTERFACE Threads::Threads)
endif()

set(beneath oplane_headers)
foreach(layer IN LISTS OPLANE_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${layer}/*.cpp)
  if(layer STREQUAL "ops")
    list(APPEND sources ${OPLANE_GENERATED}/families.cpp)
  endif()
  add_library(oplane_${layer} STATIC ${sources})
  target_link_libraries(oplane_${layer} PUBLIC ${beneath})
  if(EMSCRIPTEN)
    oplane_optimise_for_wasm(${sources})
  elseif(OPLANE_SANITIZE AND NOT OPLANE_SANITIZE STREQUAL "fuzzer")
    oplane_shorten_sanitized_build(${layer})
  endif()
  # Only the JavaScript bindings use the runtime: the C API stands on the operators.
  if(NOT layer STREQUAL "runtime")
    set(beneath oplane_${layer})
  elseif(NOT EMSCRIPTEN)
    set_target_properties(oplane_runtime PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
add_library(oplane::oplane ALIAS ${beneath})
set_target_properties(${beneath} PROPERTIES EXPORT_NAME oplane)

# A program that links the library must share these flags of compiler.cmake.
target_compile_options(${beneath} INTERFACE ${abi})
target_link_options(${beneath} INTERFACE ${abi} ${sanitizers})

# What `oplane_add_family` compiles with. The level comes first, or it would turn vectorisation on.
add_library(oplane_family INTERFACE)
target_compile_features(oplane_family INTERFACE cxx_std_20)
target_compile_options(oplane_family INTERFACE ${fast} ${semantics})
set_target_properties(oplane_family PROPERTIES EXPORT_NAME family)
add_library(oplane::family ALIAS oplane_family)
include(${CMAKE_CURRENT_LIST_DIR}/own_family.cmake)
