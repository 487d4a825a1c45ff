# libbackburn.so. It exports the functions that the public headers declare, and no others. The programs use
# more than those, so they link the same objects statically.
file(GLOB public_headers CONFIGURE_DEPENDS include/backburn/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(exports "")
foreach(header ${public_headers})
  file(READ "${header}" text)
  string(REGEX MATCHALL "\n[a-z][a-z_ ]*[ *]bb_[a-z0-9_]+\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *](bb_[a-z0-9_]+)\\(" "\\1")
  list(APPEND exports ${declarations})
endforeach()
file(CONFIGURE OUTPUT generated/exports.map CONTENT "{ global: @exports@; local: *; };\n" @ONLY)
set(exports_map "${PROJECT_BINARY_DIR}/generated/exports.map")

add_library(backburn_shared SHARED $<TARGET_OBJECTS:backburn_library>)
add_dependencies(backburn_shared backburn_library)
target_link_libraries(backburn_shared PRIVATE backburn_core PkgConfig::LIBRARIES)
target_link_options(backburn_shared PRIVATE "LINKER:--version-script=${exports_map}" LINKER:--no-undefined-version
                                            LINKER:--no-undefined)
# Callers hold the definitions' structs, so before 1.0 each minor version is a new ABI.
set_target_properties(backburn_shared PROPERTIES
  OUTPUT_NAME backburn EXPORT_NAME backburn LINK_DEPENDS "${exports_map}"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
