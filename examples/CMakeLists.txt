# Every folder with a CMakeLists.txt is an example.
file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(example ${examples})
  get_filename_component(folder ${example} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
