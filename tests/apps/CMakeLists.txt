# Small OpenCL programs for the end-to-end tests. FOLDER/NAME.c becomes the program FOLDER/NAME
# (target app_FOLDER_NAME), and FOLDER/libNAME.c the shared library FOLDER/libNAME.so.
# A file FOLDER/NAME.cmake can add to the target `${app}`.
clc_glob_sources(sources)
set(support ${sources})
list(FILTER support INCLUDE REGEX "/tests/apps/support/")
list(REMOVE_ITEM sources ${support})

add_library(apps_support STATIC ${support})
target_include_directories(apps_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(apps_support PUBLIC clc::opencl Threads::Threads ${CMAKE_DL_LIBS} m)
# A program that calls no OpenCL function by name does not depend on the loader.
target_link_options(apps_support INTERFACE LINKER:--as-needed)
# These programs only drive the API, and there are many: keep their build short.
target_compile_options(apps_support PUBLIC -O0)

add_custom_target(apps)
foreach(source ${sources})
  file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  string(REGEX REPLACE "\\.c$" "" path ${path})
  get_filename_component(name ${path} NAME)
  get_filename_component(folder ${CMAKE_CURRENT_BINARY_DIR}/${path} DIRECTORY)
  string(MAKE_C_IDENTIFIER app_${path} app)
  if(name MATCHES "^lib")
    add_library(${app} SHARED ${source})
  else()
    add_executable(${app} ${source})
  endif()
  set_target_properties(${app} PROPERTIES OUTPUT_NAME ${name} PREFIX ""
    RUNTIME_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_link_libraries(${app} PRIVATE apps_support)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${path}.cmake OPTIONAL)
  add_dependencies(apps ${app})
endforeach()
