# Finds the libraries that the build needs, and names the Debian package of one that is missing.

# CMake looks again for what it did not find, but only when it configures. So a build configures
# anew after any change of Debian's packages, and gains the parts that it had to leave out.
if(EXISTS /var/lib/dpkg/status)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS /var/lib/dpkg/status)
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# Defines the target clc::NAME. Further arguments are library file names, best first.
function(clc_require name header package)
  find_path(CLC_${name}_INCLUDE ${header})
  if(ARGN)
    find_library(CLC_${name}_LIBRARY NAMES ${ARGN})
  endif()
  if(NOT CLC_${name}_INCLUDE OR (ARGN AND NOT CLC_${name}_LIBRARY))
    message(FATAL_ERROR "${name} was not found. On Debian or Ubuntu, install ${package}.")
  endif()
  add_library(clc::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(clc::${name} INTERFACE ${CLC_${name}_INCLUDE})
  if(ARGN)
    target_link_libraries(clc::${name} INTERFACE ${CLC_${name}_LIBRARY})
  endif()
endfunction()

# Static where the capture library needs them, so that its copies cannot clash with an app's.
clc_require(lz4 lz4.h liblz4-dev liblz4.a lz4)
clc_require(zstd zstd.h libzstd-dev libzstd.a zstd)
clc_require(yaml yaml.h libyaml-dev libyaml.a yaml)
clc_require(ffi ffi.h libffi-dev libffi_pic.a ffi)
clc_require(xxhash xxhash.h libxxhash-dev)
clc_require(uthash uthash.h uthash-dev)
clc_require(opencl_headers CL/cl_icd.h opencl-c-headers)
clc_require(opencl CL/cl.h ocl-icd-opencl-dev OpenCL)

# The commands load libclang when they need it, so they take only its headers and its name from here.
file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(CLC_clang_INCLUDE clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include)
clc_require(clang clang-c/Index.h libclang-dev)
get_filename_component(llvm ${CLC_clang_INCLUDE} DIRECTORY)
file(GLOB clang_folders ${llvm}/lib*/clang/*/include)
find_library(CLC_clang_LIBRARY clang HINTS ${llvm}/lib REQUIRED)
find_file(CLC_OPENCL_C_BASE opencl-c-base.h HINTS ${clang_folders} REQUIRED)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${CLC_clang_LIBRARY} OUTPUT_VARIABLE headers)
string(REGEX MATCH "SONAME +(libclang[^0-9]*([0-9]+)[^\n]*)" found "${headers}")
set(clc_libclang ${CMAKE_MATCH_1})
set(clc_libclang_package libclang1-${CMAKE_MATCH_2})
