add_executable(solver solver.c)
target_link_libraries(solver PRIVATE clc::opencl)
target_compile_definitions(solver PRIVATE KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/jacobi.cl")
