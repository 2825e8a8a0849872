target_link_libraries(${app} PRIVATE clc_tracer_headers)
