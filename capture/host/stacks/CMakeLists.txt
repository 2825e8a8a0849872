include(${PROJECT_SOURCE_DIR}/format/symbols/Find.cmake)

if(clc_have_stacks)
  target_sources(clc_capture PRIVATE call_paths.c modules.c paths.c)
else()
  message(STATUS "Building without call paths, which need libdw-dev")
  target_sources(clc_capture PRIVATE unavailable.c)
endif()
