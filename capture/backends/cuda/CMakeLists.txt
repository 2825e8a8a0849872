file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(clc_capture PRIVATE ${sources})
target_link_libraries(clc_capture PRIVATE clc::demangle)
