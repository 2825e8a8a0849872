add_executable(pipeline pipeline.c)
target_link_libraries(pipeline PRIVATE clc::opencl)
