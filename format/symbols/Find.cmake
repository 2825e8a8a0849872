# Sets clc_have_stacks. That needs libdw's headers; the library itself is loaded on first use.
option(CLC_WITH_STACKS "Record call paths and CPU samples, if libdw's headers are found" ON)
find_path(CLC_libdw_INCLUDE elfutils/libdwfl.h)
if(CLC_WITH_STACKS AND CLC_libdw_INCLUDE)
  set(clc_have_stacks ON)
endif()
