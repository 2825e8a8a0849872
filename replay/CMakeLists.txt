clc_glob_sources(sources)
add_library(clc_replay STATIC ${sources})
clc_offer_headers(clc_replay PUBLIC replay)
target_link_libraries(clc_replay PUBLIC clc_analysis PRIVATE clc::opencl_headers ${CMAKE_DL_LIBS})
