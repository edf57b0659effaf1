# `cmake --install`: the public headers, the layers' static libraries, and the package that gives
# another project `oplane::oplane` and `oplane_add_family`.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/oplane)
list(TRANSFORM OPLANE_LAYERS PREPEND oplane_ OUTPUT_VARIABLE libraries)
if(EMSCRIPTEN)
  list(APPEND libraries oplane_bindings oplane_thread_bindings)
else()
  list(REMOVE_ITEM libraries oplane_runtime)
endif()

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS oplane_headers ${libraries} EXPORT oplane-targets
  OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# Of src/, only what the public headers include, however deeply.
set(detail ${CMAKE_INSTALL_INCLUDEDIR}/oplane/detail)
set(unread ${PROJECT_SOURCE_DIR}/include/oplane/family.h ${PROJECT_SOURCE_DIR}/include/oplane/kernels.h)
set(installed "")
while(unread)
  list(POP_FRONT unread file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} headers REGEX "^#include \"")
  list(TRANSFORM headers REPLACE "^#include \"([^\"]*).*" "\\1")
  foreach(header IN LISTS headers)
    if(header IN_LIST installed)
      continue()
    endif()
    set(path ${PROJECT_SOURCE_DIR}/src/${header})
    if(NOT EXISTS ${path})
      set(path ${OPLANE_GENERATED}/${header})
    endif()
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${path} DESTINATION ${detail}/${folder})
    list(APPEND installed ${header})
    list(APPEND unread ${path})
  endforeach()
endwhile()
install(TARGETS oplane_family EXPORT oplane-targets INCLUDES DESTINATION ${detail})
install(EXPORT oplane-targets NAMESPACE oplane:: DESTINATION ${package_folder})

# This file also compares pointer sizes, which keeps a native project from a wasm installation.
write_basic_package_version_file(oplane-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/oplane-config.cmake cmake/own_family.cmake cmake/simde.cmake
  ${PROJECT_BINARY_DIR}/oplane-config-version.cmake DESTINATION ${package_folder})
