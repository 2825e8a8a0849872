# Builds the generator, and adds each API's tables to clc_format.

file(GLOB generator_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/generator/*.c)
add_executable(clc_generate ${generator_sources})
clc_offer_headers(clc_generate PRIVATE format)
target_link_libraries(clc_generate PRIVATE clc_base)
target_include_directories(clc_format PUBLIC ${PROJECT_BINARY_DIR}/include)

# The further arguments name the API's files, in the order in which they are read.
function(clc_describe_api name)
  set(files ${ARGN})
  list(TRANSFORM files REPLACE ".+" "${PROJECT_SOURCE_DIR}/format/api/${name}/\\0.yaml")
  set(folder ${PROJECT_BINARY_DIR}/include)
  set(stem ${folder}/generated/${name})
  file(MAKE_DIRECTORY ${folder}/generated ${folder}/clcapture)
  add_custom_command(
    OUTPUT ${stem}.h ${stem}.c ${stem}_entries.h ${stem}.map ${folder}/clcapture/${name}.h
    COMMAND clc_generate ${folder} ${files}
    DEPENDS clc_generate ${files}
    VERBATIM)
  target_sources(clc_format PRIVATE ${stem}.c ${stem}.h)
endfunction()

clc_describe_api(opencl types queries groups core commands graphics extensions)
clc_describe_api(cuda types constants structs functions graphs textures others later)

# What a tracer plug-in compiles against.
add_library(clc_tracer_headers INTERFACE)
target_include_directories(clc_tracer_headers
  INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
target_link_libraries(clc_tracer_headers INTERFACE clc::opencl_headers)
add_dependencies(clc_tracer_headers clc_format)

option(CLC_WITH_LEVEL_ZERO "Record Level Zero, if its headers are found" ON)
find_path(CLC_level_zero_INCLUDE level_zero/layers/zel_tracing_register_cb.h)
if(CLC_WITH_LEVEL_ZERO AND CLC_level_zero_INCLUDE)
  clc_describe_api(level_zero types functions)
  target_include_directories(clc_format SYSTEM PUBLIC ${CLC_level_zero_INCLUDE})
  target_compile_definitions(clc_format PUBLIC CLC_HAVE_LEVEL_ZERO)
endif()
