# A project of its own, which checks the solver example against a golden capture:
#
#   cmake -S examples/regression -B regression -DCMAKE_PREFIX_PATH=WHERE_CLCAPTURE_IS_INSTALLED
#   cmake --build regression --target plate.update    # once: records examples/regression/golden
#   ctest --test-dir regression --output-on-failure   # after each change
cmake_minimum_required(VERSION 3.18)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  return() # It is no part of clcapture's own build.
endif()
project(regression LANGUAGES C)

find_package(OpenCL REQUIRED)
find_package(clcapture 0.1 REQUIRED)

get_filename_component(solver ../solver ABSOLUTE)
add_executable(solver "${solver}/solver.c")
target_link_libraries(solver PRIVATE OpenCL::OpenCL)
target_compile_definitions(solver PRIVATE CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_2_APIS KERNEL_FILE="${solver}/jacobi.cl")

enable_testing()
clcapture_add_test(NAME plate
  COMMAND solver --size 32 --steps 20
  GOLDEN golden
  RULES rules.yaml)
