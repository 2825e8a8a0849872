add_executable(workload workload.c plain.c)
target_link_libraries(workload PRIVATE $<LINK_ONLY:apps_support> clc_format clc::lz4)

add_executable(codecs codecs.c)
target_link_libraries(codecs PRIVATE clc_format clc::lz4)

add_executable(poisoned poisoned.c)
target_link_libraries(poisoned PRIVATE $<LINK_ONLY:apps_support> clc_format)

add_executable(overlap overlap.c)
target_link_libraries(overlap PRIVATE $<LINK_ONLY:apps_support> clc_format)

add_library(timed_cuda MODULE timed_cuda.c)
target_link_libraries(timed_cuda PRIVATE clc_format ${CMAKE_DL_LIBS})
