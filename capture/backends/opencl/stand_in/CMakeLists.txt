# A version that the stand-in lacks would keep an app from starting, so it has those to come. Their
# functions are found in the real loader.
set(spare "CLCAPTURE { global: clcapture_stand_in_table; };\n")
foreach(number RANGE 32 99)
  string(REGEX REPLACE "(.)(.)" "OPENCL_\\1.\\2 {};\n" node ${number})
  string(APPEND spare "${node}")
endforeach()
file(CONFIGURE OUTPUT spare.map CONTENT "${spare}")

# `library` is the way from `folder` to the capture library.
function(clc_stand_in target name folder library)
  add_library(${target} SHARED opencl.c ${PROJECT_SOURCE_DIR}/capture/preload/beside.c)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_compile_definitions(${target} PRIVATE CAPTURE_LIBRARY="${library}")
  target_include_directories(${target}
    PRIVATE $<TARGET_PROPERTY:clc_format,INTERFACE_INCLUDE_DIRECTORIES>)
  clc_offer_headers(${target} PRIVATE capture)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE ${clc_guest_link_options}
    LINKER:--version-script=${PROJECT_BINARY_DIR}/include/generated/opencl.map
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/spare.map)
  add_dependencies(${target} clc_capture)
endfunction()

clc_stand_in(clc_standin OpenCL ${CLC_LIB_DIR}/standin ../libclcapture.so)
set_target_properties(clc_standin PROPERTIES SOVERSION 1)
# Preloaded in front of a loader that has functions which the stand-in lacks.
clc_stand_in(clc_standin_front clcapture-opencl ${CLC_LIB_DIR} libclcapture.so)
