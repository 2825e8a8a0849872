include_directories(${PROJECT_SOURCE_DIR})

clc_require(cmocka cmocka.h libcmocka-dev cmocka)

# Every folder with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
