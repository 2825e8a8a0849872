# Not a test: build the target diff_bench, and run it on a quiet machine.
add_executable(diff_bench EXCLUDE_FROM_ALL diff_bench.c)
target_link_libraries(diff_bench PRIVATE clc_analysis)
target_compile_definitions(diff_bench PRIVATE CLDIFF="$<TARGET_FILE:cldiff>")
add_dependencies(diff_bench cldiff)
