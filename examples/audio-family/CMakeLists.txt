# A family of operators outside oplane's tree. See docs/own-operators.md.
cmake_minimum_required(VERSION 3.24)
project(audio_family LANGUAGES C CXX)

find_package(oplane 0.1 REQUIRED)
oplane_add_family(audio kernels.cpp operators.cpp)

add_executable(crossings crossings.c)
target_link_libraries(crossings PRIVATE audio)
if(EMSCRIPTEN)
  target_link_options(crossings PRIVATE -sSTACK_SIZE=256KB)
endif()
