

include(${PROJECT_SOURCE_DIR}/format/symbols/Find.cmake)
option(CLC_WITH_SAMPLING "Take CPU samples, on x86-64, if call paths are built" ON)
if(CLC_WITH_SAMPLING AND clc_have_stacks AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(clc_capture PRIVATE perf.c sampler.c threads.c timer_signal.c timers.c unwind.c)
  target_compile_definitions(clc_format PUBLIC CLC_HAVE_SAMPLING)
else()
  message(STATUS "Building without CPU sampling, which needs x86-64 and libdw-dev")
  target_sources(clc_capture PRIVATE unavailable.c)
endif()
