# Programs written from the manual of 0.1.0, and compiled against its headers.
set(headers ${PROJECT_SOURCE_DIR}/tests/golden/0.1.0/include)

add_executable(release_app app.c)
target_link_libraries(release_app PRIVATE apps_support)
add_executable(release_reader reader.c)
target_link_libraries(release_reader PRIVATE clcapture::reader)
add_library(release_tracer MODULE tracer.c)
target_link_libraries(release_tracer PRIVATE clc::opencl_headers)
foreach(target release_app release_reader release_tracer)
  target_include_directories(${target} BEFORE PRIVATE ${headers})
endforeach()
