# Call paths need libdw's headers to build. The library itself is loaded on first use.
option(CLC_WITH_STACKS "Record call paths and CPU samples, if libdw's headers are found" ON)
find_path(CLC_libdw_INCLUDE elfutils/libdwfl.h)

if(CLC_WITH_STACKS AND CLC_libdw_INCLUDE)
  target_sources(clc_capture PRIVATE call_paths.c libdw.c modules.c paths.c symbols.c)
  target_include_directories(clc_capture PRIVATE ${CLC_libdw_INCLUDE})
  target_compile_definitions(clc_format PUBLIC CLC_HAVE_STACKS)
else()
  message(STATUS "Building without call paths and CPU sampling, which need libdw-dev")
  target_sources(clc_capture PRIVATE unavailable.c)
endif()
