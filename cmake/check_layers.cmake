# Fails when a file under SRC includes a header of a later one of LAYERS, when a layer other than
# simd includes the vector intrinsics, or when the planner and the driver include each other. Run
# with `cmake -P`.

cmake_minimum_required(VERSION 3.24)

function(forbid folder)
  list(JOIN ARGN "|" pattern)
  file(GLOB_RECURSE files ${SRC}/${folder}/*)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^ *# *include *[\"<](${pattern})")
    foreach(include IN LISTS includes)
      message(SEND_ERROR "${file}: src/${folder} may not ${include}")
    endforeach()
  endforeach()
endfunction()

set(later ${LAYERS})
foreach(layer IN LISTS LAYERS)
  list(POP_FRONT later)
  # A relative path could reach any layer.
  set(forbidden ${later} "\\.\\.")
  list(TRANSFORM forbidden APPEND "/")
  if(NOT layer STREQUAL "simd")
    list(APPEND forbidden "wasm_simd128\\.h" "simde/")
  endif()
  forbid(${layer} ${forbidden})
endforeach()

forbid(executor/plan executor/run/ executor/emit/)
forbid(executor/run executor/plan/ executor/emit/)
forbid(executor/emit executor/run/)
