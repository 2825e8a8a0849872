# A target of its own, so that the capture library does not load libpng into the app.
clc_require(png png.h libpng-dev png png16)
clc_glob_sources(sources)
add_library(clc_data STATIC ${sources})
target_link_libraries(clc_data PUBLIC clc_format PRIVATE clc::png)
