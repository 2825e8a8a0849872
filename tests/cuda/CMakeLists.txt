# A driver that runs kernels on the host, and apps that run on it or on a GPU.
file(GLOB driver_sources CONFIGURE_DEPENDS driver*.c)
add_library(cuda_driver SHARED ${driver_sources})
set_target_properties(cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_compile_options(cuda_driver PRIVATE -Wno-unused-parameter)
target_link_options(cuda_driver PRIVATE LINKER:-Bsymbolic)
target_link_libraries(cuda_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

set(targets cuda_driver)
file(GLOB apps CONFIGURE_DEPENDS *app.c)
foreach(source ${apps})
  get_filename_component(name ${source} NAME_WE)
  add_executable(cuda_${name} ${source})
  set_target_properties(cuda_${name} PROPERTIES SKIP_BUILD_RPATH ON)
  target_link_libraries(cuda_${name} PRIVATE cuda_driver Threads::Threads ${CMAKE_DL_LIBS})
  list(APPEND targets cuda_${name})
endforeach()

foreach(target ${targets})
  target_include_directories(${target}
    PRIVATE $<TARGET_PROPERTY:clc_format,INTERFACE_INCLUDE_DIRECTORIES>)
  add_dependencies(${target} clc_format)
endforeach()

add_executable(cuda_image_test image_test.c ${PROJECT_SOURCE_DIR}/capture/backends/cuda/image.c
  ${PROJECT_SOURCE_DIR}/capture/backends/cuda/symbol.c)
clc_offer_headers(cuda_image_test PRIVATE capture)
target_compile_options(cuda_image_test PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
target_link_libraries(cuda_image_test PRIVATE unit_support clc::demangle clc::lz4 clc::zstd)
add_test(NAME unit.cuda_image_test COMMAND cuda_image_test)
set_tests_properties(unit.cuda_image_test PROPERTIES LABELS "unit;sanitize" TIMEOUT 120)
