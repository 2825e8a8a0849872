# Puts the package in build/python, with the metadata that pip and pytest look for.
file(GLOB files CONFIGURE_DEPENDS clcapture/*.py clcapture/py.typed)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/clcapture)
list(TRANSFORM files REPLACE ".*/" ${folder}/ OUTPUT_VARIABLE copies)
add_custom_command(OUTPUT ${copies} DEPENDS ${files}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${files} ${folder})
add_custom_target(clc_python_package ALL DEPENDS ${copies})

set(metadata ${CMAKE_CURRENT_BINARY_DIR}/clcapture-${PROJECT_VERSION}.dist-info)
configure_file(METADATA.in ${metadata}/METADATA @ONLY)
configure_file(entry_points.txt ${metadata}/entry_points.txt COPYONLY)
set(clc_python_metadata ${metadata} PARENT_SCOPE)
