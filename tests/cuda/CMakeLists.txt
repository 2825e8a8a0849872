# A driver that runs kernels on the host, and an app that runs on it or on a GPU.
add_library(cuda_driver SHARED driver.c driver_kernels.c driver_memory.c)
set_target_properties(cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_compile_options(cuda_driver PRIVATE -Wno-unused-parameter)
target_link_options(cuda_driver PRIVATE LINKER:-Bsymbolic)
target_link_libraries(cuda_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_executable(cuda_app app.c)
set_target_properties(cuda_app PROPERTIES SKIP_BUILD_RPATH ON)
target_link_libraries(cuda_app PRIVATE cuda_driver Threads::Threads)

foreach(target cuda_driver cuda_app)
  target_include_directories(${target}
    PRIVATE $<TARGET_PROPERTY:clc_format,INTERFACE_INCLUDE_DIRECTORIES>)
  add_dependencies(${target} clc_format)
endforeach()
