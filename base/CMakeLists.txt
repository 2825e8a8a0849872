clc_require(demangle libiberty/demangle.h libiberty-dev iberty)
clc_glob_sources(sources)
add_library(clc_base STATIC ${sources})
set_target_properties(clc_base PROPERTIES C_VISIBILITY_PRESET hidden)
clc_offer_headers(clc_base PUBLIC base)
clc_offer_headers(clc_base PUBLIC include)
target_compile_definitions(clc_base PUBLIC CLC_VERSION="${PROJECT_VERSION}" HASH_NONFATAL_OOM=1)
target_link_libraries(clc_base PUBLIC Threads::Threads clc::uthash clc::yaml ${CMAKE_DL_LIBS} m
  PRIVATE clc::demangle)
