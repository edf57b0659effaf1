# What `find_package(oplane)` reads in an installation. Defines `oplane::oplane`, and the function
# `oplane_add_family`.

# Even a C program is linked as C++, for the library's sake.
if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()

if(NOT EMSCRIPTEN)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/oplane-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/own_family.cmake)
