# Each *_test.c is a cmocka program. The other files are shared by all of them.
clc_glob_sources(sources)
set(tests ${sources})
list(FILTER tests INCLUDE REGEX "_test\\.c$")
list(FILTER sources EXCLUDE REGEX "_test\\.c$")
add_library(unit_support STATIC ${sources})
target_link_libraries(unit_support PUBLIC clc_analysis clc::cmocka)

foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_support $<TARGET_NAME_IF_EXISTS:clc_tools>
    $<TARGET_NAME_IF_EXISTS:clc_replay>)
  add_test(NAME unit.${name} COMMAND ${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS "unit;sanitize" TIMEOUT 120)
endforeach()
