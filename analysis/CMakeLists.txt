clc_require(png png.h libpng-dev png png16)
clc_require(zlib zlib.h zlib1g-dev z)
clc_glob_sources(sources)
list(FILTER sources EXCLUDE REGEX "/analysis/reader/[^/]+$")
add_library(clc_analysis STATIC ${sources})
set_target_properties(clc_analysis PROPERTIES C_VISIBILITY_PRESET hidden)
clc_offer_headers(clc_analysis PUBLIC analysis)
target_link_libraries(clc_analysis PUBLIC clc_format clc::clang PRIVATE clc::png clc::zlib)

set_source_files_properties(clang/child.c PROPERTIES COMPILE_DEFINITIONS CLC_LIBCLANG="${clc_libclang}")
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
clc_embed(clc_analysis clc_opencl_c_base ${CLC_OPENCL_C_BASE})

add_subdirectory(reader)
