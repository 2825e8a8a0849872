# Each test_*.py is one CTest test. It takes its labels from a line `# labels: A B` in the file.
find_program(CLC_PYTHON python3 HINTS /usr/bin)
set(CLC_POCL_CACHE ${PROJECT_BINARY_DIR}/pocl-cache CACHE PATH "Where the tests cache PoCL's kernels")

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(file ${tests})
  get_filename_component(name ${file} NAME_WE)
  string(REGEX REPLACE "^test_" "e2e." name ${name})
  file(STRINGS ${file} labels REGEX "^# labels:")
  string(REGEX REPLACE "^# labels:" "" labels "${labels}")
  separate_arguments(labels)
  add_test(NAME ${name} COMMAND ${CLC_PYTHON} -B ${file})
  set_tests_properties(${name} PROPERTIES LABELS "e2e;${labels}" TIMEOUT 600 ENVIRONMENT
    "CLC_BUILD_DIR=${PROJECT_BINARY_DIR};CLC_SANITIZE=${CLC_SANITIZE};POCL_CACHE_DIR=${CLC_POCL_CACHE}")
  if("long" IN_LIST labels)
    # These start first, so that no core waits for one of them at the end.
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endforeach()
