# A C project that uses an installed oplane. The test puts the example's source beside this file.
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES C)

find_package(oplane 0.1 REQUIRED)
add_executable(app select_column.c)
target_link_libraries(app PRIVATE oplane::oplane)

if(EMSCRIPTEN)
  target_link_options(app PRIVATE -sSTACK_SIZE=256KB)
else()
  target_link_libraries(app PRIVATE m)
endif()
