cmake_minimum_required(VERSION 3.18)
project(clcapture VERSION 0.1.0 LANGUAGES C DESCRIPTION "Record and replay OpenCL programs")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(format)
include(cmake/VectorCode.cmake)
add_subdirectory(capture)
add_subdirectory(replay)
add_subdirectory(tools)
add_subdirectory(library)
include(cmake/Install.cmake)

if(CLC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
