# Installation and packages. The commands find lib/clcapture from their own place, so the layout
# under the prefix is fixed and a tree can be moved.
include(CMakePackageConfigHelpers)

set(clc_commands "")
foreach(command clcapture clreplay cldiff clinspect)
  if(TARGET ${command})
    list(APPEND clc_commands ${command})
    add_executable(clcapture::${command} ALIAS ${command})
  endif()
endforeach()

# Adds to clc_private_libraries those of `folder`, and below it, that are built into lib/clcapture.
function(clc_list_private_libraries folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(place ${target} LIBRARY_OUTPUT_DIRECTORY)
    if(place)
      list(APPEND clc_private_libraries ${target})
    endif()
  endforeach()
  get_property(folders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(inner ${folders})
    clc_list_private_libraries(${inner})
  endforeach()
  set(clc_private_libraries ${clc_private_libraries} PARENT_SCOPE)
endfunction()
clc_list_private_libraries(${PROJECT_SOURCE_DIR}/capture)
add_dependencies(clcapture ${clc_private_libraries})

# The functions that users get, from find_package or from FetchContent.
file(GLOB clc_user_modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/package/*.cmake)
foreach(module ${clc_user_modules})
  include(${module})
endforeach()

option(CLC_INSTALL "Add install rules" ${clc_top_level})
if(NOT CLC_INSTALL)
  return()
endif()

install(TARGETS ${clc_commands} clc_reader clc_markers clc_tracer EXPORT clcapture
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY include/clcapture ${PROJECT_BINARY_DIR}/include/clcapture DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/python/clcapture ${clc_python_metadata}
  DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/clcapture)
install(FILES README.md CONTRIBUTING.md DESTINATION share/doc/clcapture)
install(FILES LICENSE DESTINATION share/doc/clcapture RENAME copyright)

foreach(target ${clc_private_libraries})
  get_target_property(place ${target} LIBRARY_OUTPUT_DIRECTORY)
  file(RELATIVE_PATH destination ${PROJECT_BINARY_DIR} ${place})
  install(TARGETS ${target} LIBRARY DESTINATION ${destination})
endforeach()
install(DIRECTORY ${CLC_LIB_DIR}/agent DESTINATION lib/clcapture)

set(generated ${PROJECT_BINARY_DIR}/package)
write_basic_package_version_file(${generated}/clcapture-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT clcapture NAMESPACE clcapture:: FILE clcapture-targets.cmake
  DESTINATION lib/cmake/clcapture)
install(FILES cmake/clcapture-config.cmake ${generated}/clcapture-config-version.cmake
  DESTINATION lib/cmake/clcapture)
install(DIRECTORY cmake/package DESTINATION lib/cmake/clcapture OPTIONAL)

function(clc_install_pkg_config name description libraries)
  configure_file(cmake/clcapture.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()
clc_install_pkg_config(clcapture "Marker and tracer headers of clcapture" "-ldl")
clc_install_pkg_config(clcapture-reader "Read the captures of clcapture"
  "-L\${prefix}/lib -lclcapture-reader")

if(clc_top_level)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The clcapture developers")
  set(CPACK_PACKAGE_DESCRIPTION "Records the calls, programs and memory of an unmodified program, and
replays, profiles, tunes and compares its kernel launches without it.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /\\.deps ^${PROJECT_SOURCE_DIR}/build)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1, ${clc_libclang_package}")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "pocl-opencl-icd | opencl-icd, libdw1 | libdw1t64, libunwind8, python3-numpy")
  file(WRITE ${generated}/triggers "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${generated}/triggers)
  include(CPack)
endif()
