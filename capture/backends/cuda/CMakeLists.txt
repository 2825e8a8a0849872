file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(clc_capture PRIVATE ${sources})
