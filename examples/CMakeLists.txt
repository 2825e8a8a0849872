# Every folder with a CMakeLists.txt is an example.
file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(example ${examples})
  get_filename_component(folder ${example} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# What demo.sh needs, which is far less than the tests do.
add_custom_target(demo)
add_dependencies(demo solver rod ${clc_commands} clc_reader clc_python_package)
