# Offloading needs Clang, whichever compiler builds the rest, so this program has its own command.
find_program(CLC_OFFLOAD_COMPILER NAMES clang-19 clang-20 clang-21 clang-22 clang-18 clang-17)
if(CLC_OFFLOAD_COMPILER)
  get_filename_component(compiler ${CLC_OFFLOAD_COMPILER} REALPATH)
  get_filename_component(tools ${compiler} DIRECTORY)
  get_filename_component(runtime ${tools}/../lib ABSOLUTE)
endif()
if(NOT EXISTS "${runtime}/libomptarget.so" OR NOT EXISTS "${tools}/clang-linker-wrapper"
   OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  message(STATUS "Leaving out examples/mixed, which needs clang-19, clang-tools-19 and libomp-19-dev")
  return()
endif()

set(source ${CMAKE_CURRENT_SOURCE_DIR}/mixed.c)
add_custom_command(OUTPUT mixed
  COMMAND ${CLC_OFFLOAD_COMPILER} -g -O2 -Wall -Wextra -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu
    -DCL_TARGET_OPENCL_VERSION=300 -I${PROJECT_SOURCE_DIR}/include -idirafter ${CLC_opencl_INCLUDE}
    ${source} -o mixed ${CLC_opencl_LIBRARY} -lm -Wl,-rpath,${runtime}
  DEPENDS ${source} ${PROJECT_SOURCE_DIR}/include/clcapture/markers.h
  VERBATIM)
add_custom_target(example_mixed ALL DEPENDS mixed)
