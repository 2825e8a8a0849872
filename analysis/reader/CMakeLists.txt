# What other programs build against: clcapture::reader, clcapture::markers and clcapture::tracer.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/reader.map)
add_library(clc_reader SHARED reader.c array.c)
set_target_properties(clc_reader PROPERTIES
  OUTPUT_NAME clcapture-reader
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${script})
target_link_libraries(clc_reader PRIVATE clc_analysis)
target_link_options(clc_reader PRIVATE LINKER:--version-script=${script} LINKER:--gc-sections
  LINKER:--as-needed)

add_library(clc_markers INTERFACE)
target_link_libraries(clc_markers INTERFACE ${CMAKE_DL_LIBS})
add_library(clc_tracer INTERFACE)
target_link_libraries(clc_tracer INTERFACE $<BUILD_INTERFACE:clc_tracer_headers>)

foreach(name reader markers tracer)
  target_include_directories(clc_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  set_target_properties(clc_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(clcapture::${name} ALIAS clc_${name})
endforeach()
