target_sources(clc_capture PRIVATE pauses.c)

find_path(CLC_libdw_INCLUDE elfutils/libdwfl.h)
option(CLC_WITH_SAMPLING "Take CPU samples, on x86-64, if call paths are built" ON)
if(CLC_WITH_SAMPLING AND CLC_WITH_STACKS AND CLC_libdw_INCLUDE
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(clc_capture PRIVATE perf.c sampler.c threads.c timer_signal.c timers.c unwind.c)
  target_compile_definitions(clc_format PUBLIC CLC_HAVE_SAMPLING)
else()
  target_sources(clc_capture PRIVATE unavailable.c)
endif()
