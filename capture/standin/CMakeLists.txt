set(versions ${PROJECT_BINARY_DIR}/include/generated/opencl.map)

add_library(clc_standin SHARED opencl.c)
set_target_properties(clc_standin PROPERTIES
  OUTPUT_NAME OpenCL
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CLC_LIB_DIR}/standin
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/..")
target_include_directories(clc_standin
  PRIVATE $<TARGET_PROPERTY:clc_format,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(clc_standin PRIVATE clc_capture)
target_link_options(clc_standin PRIVATE ${clc_guest_link_options} LINKER:--version-script=${versions})
