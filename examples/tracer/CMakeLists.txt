add_library(example_tracer MODULE tracer.c)
set_target_properties(example_tracer PROPERTIES OUTPUT_NAME tracer)
target_link_libraries(example_tracer PRIVATE clc_tracer_headers Threads::Threads)
