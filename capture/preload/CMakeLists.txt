# Small libraries that go into an app ahead of its own. They need only the C library, and load the
# capture library when it is first needed.

# Builds libclcapture-NAME.so. It may enter programs that no sanitizer's runtime is linked to.
function(clc_preload name)
  add_library(clc_${name} SHARED ${ARGN})
  set_target_properties(clc_${name} PROPERTIES OUTPUT_NAME clcapture-${name}
    LIBRARY_OUTPUT_DIRECTORY ${CLC_LIB_DIR})
  clc_offer_headers(clc_${name} PRIVATE capture)
  clc_offer_headers(clc_${name} PRIVATE include)
  target_compile_options(clc_${name} PRIVATE -fno-sanitize=all)
  target_link_options(clc_${name} PRIVATE -fno-sanitize=all LINKER:-z,defs)
  target_link_libraries(clc_${name} PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(clc_capture clc_${name})
endfunction()

clc_preload(preload cuda.c level_zero.c roctx.c offload.c threads.c beside.c)
if(NOT CLC_SANITIZE)
  target_sources(clc_preload PRIVATE sanitizer.c)
endif()
clc_preload(sampler signals.c beside.c)
clc_preload(libomp libomp_forward.c)
set_target_properties(clc_libomp PROPERTIES NO_SONAME ON)
target_link_options(clc_libomp PRIVATE LINKER:-soname,libomp.so)

# Its functions must end in a jump, so that the runtime still sees the app's return address.
set_source_files_properties(offload.c PROPERTIES COMPILE_OPTIONS -O2)
