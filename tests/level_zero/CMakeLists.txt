# A driver and an app for the real Level Zero loader, whose Debian package has no null driver.
find_library(CLC_ze_loader_LIBRARY ze_loader)
if(NOT CLC_WITH_LEVEL_ZERO OR NOT CLC_level_zero_INCLUDE OR NOT CLC_ze_loader_LIBRARY)
  return()
endif()

# The loader wants a function for every table that its headers declare.
set(tables "")
foreach(api ze zes zet)
  file(STRINGS ${CLC_level_zero_INCLUDE}/level_zero/${api}_ddi.h lines
    REGEX "^${api}Get[A-Za-z]+ProcAddrTable")
  list(TRANSFORM lines REPLACE "^([A-Za-z]+).*" "EMPTY(\\1)\n")
  string(APPEND tables ${lines})
endforeach()
file(CONFIGURE OUTPUT empty_tables.c CONTENT
  "#define EMPTY(f) int f(void); __attribute__((weak)) int f(void) { return 0; }\n${tables}")

add_library(level_zero_driver MODULE driver.c ${CMAKE_CURRENT_BINARY_DIR}/empty_tables.c)
target_link_libraries(level_zero_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_executable(level_zero_app app.c)
target_link_libraries(level_zero_app PRIVATE ${CLC_ze_loader_LIBRARY} ${CMAKE_DL_LIBS})
add_library(level_zero_module MODULE app.c)
target_link_libraries(level_zero_module PRIVATE ${CLC_ze_loader_LIBRARY} ${CMAKE_DL_LIBS})
add_executable(level_zero_dlopen dlopen.c)
target_link_libraries(level_zero_dlopen PRIVATE ${CMAKE_DL_LIBS})
foreach(target level_zero_driver level_zero_app level_zero_module level_zero_dlopen)
  target_include_directories(${target} SYSTEM PRIVATE ${CLC_level_zero_INCLUDE})
endforeach()
