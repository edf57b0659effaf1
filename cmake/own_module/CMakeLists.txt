# A module with fewer operators, or more, from an installation of the wasm build.
# scripts/build-module.mjs configures it.
#   ONLY       the names of the library's operators to keep, or nothing for all
#   PROJECTS   folders of CMake projects that call `oplane_add_family`
cmake_minimum_required(VERSION 3.24)
project(own_module LANGUAGES C CXX)

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(../compiler.cmake)
include(../families.cmake)
include(../hot_files.cmake)
include(../link_module.cmake)
find_package(oplane REQUIRED)

foreach(folder IN LISTS PROJECTS)
  get_property(before GLOBAL PROPERTY OPLANE_OWN_FAMILIES)
  list(FIND PROJECTS ${folder} index)
  add_subdirectory(${folder} project-${index} EXCLUDE_FROM_ALL)
  get_property(own_families GLOBAL PROPERTY OPLANE_OWN_FAMILIES)
  if("${own_families}" STREQUAL "${before}")
    message(FATAL_ERROR "${folder} has no family; expected a call of oplane_add_family")
  endif()
endforeach()

file(GLOB families RELATIVE ${checkout}/src/ops ${checkout}/src/ops/*)
foreach(family IN LISTS own_families)
  if(family IN_LIST families)
    message(FATAL_ERROR "the family name '${family}' is taken; expected a new one")
  endif()
endforeach()
oplane_write_registry(${PROJECT_BINARY_DIR}/families.cpp ${families} ${own_families})

add_library(chosen_operators OBJECT ${PROJECT_BINARY_DIR}/families.cpp)
target_include_directories(chosen_operators PRIVATE ${checkout}/src)
target_link_libraries(chosen_operators PRIVATE oplane::family)
# The last level wins, and records are compiled for size.
set(records ${PROJECT_BINARY_DIR}/families.cpp)

if(ONLY)
  # The records are compiled again, and the linker drops what the others referred to.
  list(TRANSFORM families REPLACE ".+" "${checkout}/src/ops/\\0/operators.cpp" OUTPUT_VARIABLE sources)
  # In a module this small, the call path is 4 % of the download when it is compiled for speed.
  list(TRANSFORM OPLANE_CALL_PATH_FILES PREPEND ${checkout}/ OUTPUT_VARIABLE call_path)
  list(APPEND sources ${call_path})
  target_sources(chosen_operators PRIVATE ${sources})
  list(APPEND records ${sources})
  list(JOIN ONLY "\",\"" names)
  target_compile_definitions(chosen_operators PRIVATE OPLANE_ONLY="${names}")
endif()
set_source_files_properties(${records} PROPERTIES COMPILE_OPTIONS -Oz)

oplane_link_modules(release chosen_operators ${own_families})
