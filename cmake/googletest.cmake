# `GTest::gmock_main`: the installed library natively, otherwise built from source.

if(NOT EMSCRIPTEN)
  find_package(GTest QUIET)
  if(GTest_FOUND)
    return()
  endif()
endif()

include(FetchContent)
# The npm scripts say where the sources are. Debian and Ubuntu ship them in the package `googletest`.
if(NOT FETCHCONTENT_SOURCE_DIR_GOOGLETEST)
  if(EXISTS /usr/src/googletest)
    set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST /usr/src/googletest)
  else()
    message(STATUS "GoogleTest's sources are not installed; downloading them")
  endif()
endif()
FetchContent_Declare(googletest
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG release-1.12.1 GIT_SHALLOW ON)
set(INSTALL_GTEST OFF CACHE BOOL "")
if(EMSCRIPTEN)
  set(gtest_disable_pthreads ON CACHE BOOL "")
endif()
FetchContent_MakeAvailable(googletest)
foreach(library gtest gtest_main gmock gmock_main)
  target_compile_options(${library} PRIVATE -w)
  set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
