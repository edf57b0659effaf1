# oplane_add_family(<name> <source>...)
#
# A static library for the family that one of the sources defines with OPLANE_FAMILY(<name>, ...).
# Link it to a C program, or give its project to `npm run build:module`.
function(oplane_add_family name)
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/simde.cmake)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PUBLIC oplane::oplane PRIVATE oplane::family oplane_simde)
  set_target_properties(${name} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  set_property(GLOBAL APPEND PROPERTY OPLANE_OWN_FAMILIES ${name})
endfunction()
