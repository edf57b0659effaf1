# A C project that uses oplane: the checkout in OPLANE_SOURCE, or else an installation. The test
# puts the example's source beside this file.
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES C)

if(OPLANE_SOURCE)
  enable_language(CXX)
  add_subdirectory(${OPLANE_SOURCE} oplane)
else()
  find_package(oplane 0.1 REQUIRED)
endif()
add_executable(app select_column.c)
target_link_libraries(app PRIVATE oplane::oplane)

if(EMSCRIPTEN)
  target_link_options(app PRIVATE -sSTACK_SIZE=256KB)
else()
  target_link_libraries(app PRIVATE m)
endif()
