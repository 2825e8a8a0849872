file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/stand_in.c$")
target_sources(clc_capture PRIVATE ${sources})
target_link_libraries(clc_capture PRIVATE clc::demangle)

# It only gives the stand-in a name to depend on. The launcher links that name to the real driver.
file(CONFIGURE OUTPUT nothing.c CONTENT "typedef int nothing;\n")
add_library(clc_cuda_driver SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
set_target_properties(clc_cuda_driver PROPERTIES OUTPUT_NAME clcapture-cuda-driver)

add_library(clc_cuda_stand_in SHARED stand_in.c ../../preload/beside.c)
set_target_properties(clc_cuda_stand_in PROPERTIES OUTPUT_NAME clcapture-cuda
  LIBRARY_OUTPUT_DIRECTORY ${CLC_LIB_DIR} C_VISIBILITY_PRESET hidden NO_SONAME ON
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
target_include_directories(clc_cuda_stand_in
  PRIVATE $<TARGET_PROPERTY:clc_capture,INCLUDE_DIRECTORIES>)
target_link_libraries(clc_cuda_stand_in PRIVATE clc_cuda_driver ${CMAKE_DL_LIBS})
target_link_options(clc_cuda_stand_in PRIVATE ${clc_guest_link_options}
  LINKER:-soname,libcuda.so.1 LINKER:-Bsymbolic LINKER:--no-as-needed)
add_dependencies(clc_cuda_stand_in clc_capture)
