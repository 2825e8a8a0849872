# Build options, and the compiler settings that every target shares.

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(clc_top_level ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  endif()
else()
  set(clc_top_level OFF)
endif()

option(CLC_BUILD_TESTS "Build the tests and examples" ${clc_top_level})
option(CLC_WERROR "Treat warnings as errors" OFF)
set(CLC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  add_compile_definitions(CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(CLC_WERROR)
  add_compile_options(-Werror)
endif()
if(CLC_SANITIZE)
  add_compile_options(-fsanitize=${CLC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CLC_SANITIZE})
endif()

set(CLC_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(CLC_LIB_DIR ${PROJECT_BINARY_DIR}/lib/clcapture)

# Lets `target`, and what links it, include the headers of this top-level folder by their paths.
# The source tree itself is on no product target's path, so only what is linked can be included.
function(clc_offer_headers target scope folder)
  set(root ${PROJECT_BINARY_DIR}/headers/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# Sets `variable` to every C file under the current folder.
macro(clc_glob_sources variable)
  file(GLOB_RECURSE ${variable} CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.c)
endmacro()
