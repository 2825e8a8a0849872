# Builds the generator, and adds each API's tables to clc_format.

file(GLOB generator_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/generator/*.c)
add_executable(clc_generate ${generator_sources} base/arena.c base/status.c)
target_include_directories(clc_generate PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(clc_generate PRIVATE clc::yaml)
target_include_directories(clc_format PUBLIC ${PROJECT_BINARY_DIR}/include)

# The further arguments name the API's files, in the order in which they are read.
function(clc_describe_api name)
  set(files ${ARGN})
  list(TRANSFORM files REPLACE ".+" "${PROJECT_SOURCE_DIR}/format/api/${name}/\\0.yaml")
  set(stem ${PROJECT_BINARY_DIR}/include/generated/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/generated)
  add_custom_command(
    OUTPUT ${stem}.h ${stem}.c ${stem}_entries.h ${stem}.map
    COMMAND clc_generate ${stem} ${files}
    DEPENDS clc_generate ${files}
    VERBATIM)
  target_sources(clc_format PRIVATE ${stem}.c ${stem}.h)
endfunction()

clc_describe_api(opencl types queries groups core commands graphics extensions)
