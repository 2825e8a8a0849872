clc_glob_sources(sources)
add_library(clc_replay STATIC ${sources})
target_link_libraries(clc_replay PUBLIC clc_format clc_data clc::opencl ${CMAKE_DL_LIBS})
