# Fails when a file under SRC includes a header of a later one of LAYERS, or when a layer other
# than simd includes the vector intrinsics. Run with `cmake -P`.

cmake_minimum_required(VERSION 3.24)

set(later ${LAYERS})
foreach(layer IN LISTS LAYERS)
  list(POP_FRONT later)
  # A relative path could reach any layer.
  set(forbidden ${later} "\\.\\.")
  list(TRANSFORM forbidden APPEND "/")
  if(NOT layer STREQUAL "simd")
    list(APPEND forbidden "wasm_simd128\\.h" "simde/")
  endif()
  list(JOIN forbidden "|" pattern)

  file(GLOB_RECURSE files ${SRC}/${layer}/*)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^ *# *include *[\"<](${pattern})")
    foreach(include IN LISTS includes)
      message(SEND_ERROR "${file}: the ${layer} layer may not ${include}")
    endforeach()
  endforeach()
endforeach()
