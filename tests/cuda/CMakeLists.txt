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

add_executable(cuda_image_test image_test.c ${PROJECT_SOURCE_DIR}/capture/backends/cuda/image.c
  ${PROJECT_SOURCE_DIR}/capture/backends/cuda/symbol.c)
clc_offer_headers(cuda_image_test PRIVATE capture)
target_compile_options(cuda_image_test PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
target_link_libraries(cuda_image_test PRIVATE unit_support clc::demangle)
add_test(NAME unit.cuda_image_test COMMAND cuda_image_test)
set_tests_properties(unit.cuda_image_test PROPERTIES LABELS "unit;sanitize" TIMEOUT 120)
