# What `cmake --install` and the Debian package hold. Nothing in them names its own place, so they can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(programs backburn)
if(TARGET backburn-view)
  list(APPEND programs backburn-view)
else()
  set(unbuilt --without view)
endif()
add_custom_command(OUTPUT backburn.1 backburn.bash DEPENDS ${programs} tools/make_manual.py VERBATIM
                   COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/make_manual.py" $<TARGET_FILE:backburn>
                           backburn.1 backburn.bash ${unbuilt})
add_custom_target(product ALL DEPENDS backburn.1 backburn.bash)  # all that is installed, and no tests
add_dependencies(product ${programs} backburn_shared plugin)

install(TARGETS ${programs})
install(FILES "${PROJECT_BINARY_DIR}/backburn.1" DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES "${PROJECT_BINARY_DIR}/backburn.bash" DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME backburn)
install(FILES "${plugin_zip}" DESTINATION ${CMAKE_INSTALL_DATADIR}/backburn)
install(DIRECTORY data/example DESTINATION ${CMAKE_INSTALL_DATADIR}/backburn PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(TARGETS backburn_shared EXPORT backburn INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/backburn)
install(EXPORT backburn NAMESPACE backburn:: FILE backburnConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/backburn)
write_basic_package_version_file(backburnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/backburnConfigVersion.cmake" DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/backburn)
file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/backburn.pc.in backburn.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/backburn.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The backburn maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Burns simulated wildfires through real terrain, to try out firebreak plans.
This package has the program, its 3D viewer, its C library and its QGIS plugin.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# What is opened while the programs run, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, tzdata")
if(TARGET backburn-view)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libegl1, libgl1, libopengl0")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qgis, openmpi-bin, bash-completion")
include(CPack)
