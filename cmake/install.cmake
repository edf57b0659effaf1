# `cmake --install`: oplane.h, the layers' static libraries, and the package that gives another
# project `oplane::oplane`. The C++ headers of src/ are not an interface, and stay behind.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/oplane)
list(TRANSFORM OPLANE_LAYERS PREPEND oplane_ OUTPUT_VARIABLE libraries)
list(REMOVE_ITEM libraries oplane_runtime)

install(FILES include/oplane.h TYPE INCLUDE)
install(TARGETS oplane_headers ${libraries} EXPORT oplane-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT oplane-targets NAMESPACE oplane:: DESTINATION ${package_folder})

# This file also compares pointer sizes, which keeps a native project from a wasm installation.
write_basic_package_version_file(oplane-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/oplane-config.cmake ${PROJECT_BINARY_DIR}/oplane-config-version.cmake
  DESTINATION ${package_folder})
