# The OMPT tool needs one header, which LLVM keeps among its compiler's own.
option(CLC_WITH_OPENMP "Record OpenMP offload, if omp-tools.h is found" ON)
file(GLOB compiler_headers /usr/lib/llvm-*/lib/clang/*/include /usr/lib/clang/*/include
  /opt/rocm/llvm/include)
list(SORT compiler_headers COMPARE NATURAL ORDER DESCENDING)
find_file(CLC_OMPT_HEADER omp-tools.h PATHS ${compiler_headers})

if(CLC_WITH_OPENMP AND EXISTS "${CLC_OMPT_HEADER}")
  # A copy, so that the headers next to it cannot hide those of the compiler in use.
  set(include ${CMAKE_CURRENT_BINARY_DIR}/include)
  configure_file(${CLC_OMPT_HEADER} ${include}/omp-tools.h COPYONLY)
  add_library(clc_ompt INTERFACE)
  target_include_directories(clc_ompt SYSTEM INTERFACE ${include})
  target_sources(clc_capture PRIVATE calls.c objects.c operations.c  timing.c tool.c)
  target_link_libraries(clc_capture PRIVATE clc_ompt)
  target_compile_definitions(clc_format PUBLIC CLC_HAVE_OPENMP)
else()
  message(STATUS "Building without OpenMP offload, which needs libomp-19-dev")
  target_sources(clc_capture PRIVATE unavailable.c)
endif()
