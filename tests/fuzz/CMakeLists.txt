add_library(fuzz_sample STATIC sample_read.c sample_write.c)
target_link_libraries(fuzz_sample PUBLIC clc_analysis)

add_executable(damage_test damage_test.c)
target_link_libraries(damage_test PRIVATE fuzz_sample unit_support)
add_test(NAME fuzz.damage COMMAND damage_test)
set_tests_properties(fuzz.damage PROPERTIES LABELS "fuzz;sanitize" TIMEOUT 300)

# The parsers of the folders that the targets do not link whole.
set(parsers capture/backends/cuda/image.c capture/backends/cuda/symbol.c replay/reduce/outline.c)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(fuzz_parsers STATIC ${parsers})
target_link_libraries(fuzz_parsers PUBLIC clc_format)

# Every build compiles the targets, but only the one that run.sh configures has libFuzzer to link.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.c)
if(NOT CLC_SANITIZE MATCHES fuzzer)
  add_library(fuzz_targets OBJECT fuzz.c ${fuzzers})
  target_link_libraries(fuzz_targets PRIVATE clc_analysis fuzz_parsers)
  add_test(NAME fuzz.quick COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh quick)
  set_tests_properties(fuzz.quick PROPERTIES LABELS fuzz TIMEOUT 600 COST 100)
  return()
endif()

foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} fuzz.c)
  target_link_libraries(${name} PRIVATE fuzz_sample fuzz_parsers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer LINKER:--wrap=hash_checksum,--wrap=hash_node)
endforeach()
