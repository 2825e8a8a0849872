clc_glob_sources(sources)
list(FILTER sources EXCLUDE REGEX "/format/(data|api/generator)/[^/]+$")
add_library(clc_format STATIC ${sources})
set_target_properties(clc_format PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(clc_format PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(clc_format PUBLIC CLC_VERSION="${PROJECT_VERSION}" HASH_NONFATAL_OOM=1)
target_link_libraries(clc_format
  PUBLIC Threads::Threads clc::uthash clc::yaml clc::opencl_headers m
  PUBLIC clc::clang ${CMAKE_DL_LIBS}
  PRIVATE clc::lz4 clc::xxhash)

set_source_files_properties(clang/child.c PROPERTIES COMPILE_DEFINITIONS CLC_LIBCLANG="${clc_libclang}")
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
clc_embed(clc_format clc_opencl_c_base ${CLC_OPENCL_C_BASE})

include(api/generate.cmake)
add_subdirectory(data)
