clc_glob_sources(sources)
list(FILTER sources EXCLUDE REGEX "/format/api/generator/[^/]+$")
add_library(clc_format STATIC ${sources})
set_target_properties(clc_format PROPERTIES C_VISIBILITY_PRESET hidden)
clc_offer_headers(clc_format PUBLIC format)
target_link_libraries(clc_format PUBLIC clc_base clc::opencl_headers PRIVATE clc::lz4 clc::xxhash clc::zstd)

include(api/generate.cmake)
