# The QGIS plugin, as the zip that QGIS installs from.
set(plugin_zip "${PROJECT_BINARY_DIR}/backburn-qgis.zip")
file(GLOB plugin_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/gis/qgis" gis/qgis/backburn/*.py)
foreach(file ${plugin_files})
  add_custom_command(OUTPUT qgis/${file} DEPENDS gis/qgis/${file} VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/gis/qgis/${file}" qgis/${file})
endforeach()
configure_file(gis/qgis/backburn/metadata.txt.in qgis/backburn/metadata.txt @ONLY)
list(APPEND plugin_files backburn/metadata.txt)
list(TRANSFORM plugin_files PREPEND "${PROJECT_BINARY_DIR}/qgis/" OUTPUT_VARIABLE staged_files)
add_custom_command(OUTPUT "${plugin_zip}" DEPENDS ${staged_files} WORKING_DIRECTORY qgis VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E tar cf "${plugin_zip}" --format=zip ${plugin_files})
add_custom_target(plugin ALL DEPENDS "${plugin_zip}")
