# For each folder of tests/cpp, a program and a test named `<folder>_test`, except that
#   support/ is a library for all of them, and
#   tools/ holds one program per file, built only on request.
# Each examples/c/<name>.c is a program and a test named `<name>_example`.

include(${CMAKE_CURRENT_LIST_DIR}/googletest.cmake)

set(tests ${PROJECT_SOURCE_DIR}/tests/cpp)

function(oplane_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE oplane::oplane)
  target_include_directories(${name} PRIVATE ${tests})
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(EMSCRIPTEN)
    target_link_options(${name} PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME -sSTACK_SIZE=1MB)
  endif()
endfunction()

function(oplane_add_test name)
  oplane_add_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# The library also owns the precompiled header, for which it needs at least one source.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${tests}/support/*.cpp)
add_library(oplane_test_support STATIC ${sources} ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(oplane_test_support PUBLIC oplane::oplane GTest::gmock_main)
target_include_directories(oplane_test_support PUBLIC ${tests})
target_compile_definitions(oplane_test_support PUBLIC OPLANE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test bodies take far longer to optimise than to run.
target_compile_options(oplane_test_support PUBLIC -O0)
target_precompile_headers(oplane_test_support PRIVATE <gtest/gtest.h>)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${tests} ${tests}/*_test.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${tests}/${suite}/*.cpp)
  oplane_add_test(${suite}_test ${sources})
  target_link_libraries(${suite}_test PRIVATE oplane_test_support)
  target_precompile_headers(${suite}_test REUSE_FROM oplane_test_support)
endforeach()

# The longest starts first.
set_tests_properties(kernels_test PROPERTIES COST 10)

file(GLOB tools CONFIGURE_DEPENDS ${tests}/tools/*.cpp)
foreach(source IN LISTS tools)
  cmake_path(GET source STEM name)
  oplane_add_program(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE -O2)
endforeach()

file(GLOB examples CONFIGURE_DEPENDS examples/c/*.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  oplane_add_test(${name}_example ${source})
endforeach()
