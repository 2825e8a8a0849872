# clcapture_add_test(NAME name COMMAND app [args...] GOLDEN directory
#                    [RESULTS] [TRIM [options...]] [KERNEL selection]
#                    [RULES file] [RTOL x] [ATOL x] [ULP n] [MAX_SLOWDOWN x]
#                    [WORKING_DIRECTORY directory] [CAPTURE_OPTIONS ...] [DIFF_OPTIONS ...])
#
# Adds the test `name`, which compares a capture of the command with the golden one, and the tests
# `name.golden` and `name.capture`, which CTest runs first. The target `name.update` records the
# golden capture. `app` may be a target. GOLDEN and RULES are relative to the current source
# directory.
function(clcapture_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "RESULTS"
    "NAME;GOLDEN;KERNEL;RULES;RTOL;ATOL;ULP;MAX_SLOWDOWN;WORKING_DIRECTORY"
    "COMMAND;TRIM;CAPTURE_OPTIONS;DIFF_OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "clcapture_add_test: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(key NAME COMMAND GOLDEN)
    if("${arg_${key}}" STREQUAL "")
      message(FATAL_ERROR "clcapture_add_test: ${key} is required")
    endif()
  endforeach()

  # Only the first item is replaced, so that a semicolon in an argument stays escaped.
  list(GET arg_COMMAND 0 app)
  if(TARGET "${app}")
    string(LENGTH "${app}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 rest)
    set(arg_COMMAND "$<TARGET_FILE:${app}>${rest}")
  endif()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  get_filename_component(golden "${arg_GOLDEN}" ABSOLUTE)
  if(DEFINED arg_RULES)
    get_filename_component(arg_RULES "${arg_RULES}" ABSOLUTE)
  endif()

  set(capture $<TARGET_FILE:clcapture::clcapture> --force ${arg_CAPTURE_OPTIONS})
  if(DEFINED arg_KERNEL)
    list(APPEND capture "--kernel=${arg_KERNEL}")
  endif()
  foreach(key KERNEL RULES RTOL ATOL ULP MAX_SLOWDOWN)
    string(TOLOWER ${key} option)
    string(REPLACE _ - option ${option})
    if(DEFINED arg_${key})
      list(APPEND arg_DIFF_OPTIONS "--${option}=${arg_${key}}")
    endif()
  endforeach()

  if(arg_RESULTS)
    list(APPEND arg_DIFF_OPTIONS --results)
  endif()
  if("TRIM" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    set(arg_TRIM --distinct)
  endif()
  if(arg_DIFF_OPTIONS MATCHES "--max-slowdown")
    list(APPEND arg_TRIM --keep-times)
  endif()

  string(REGEX REPLACE "[^A-Za-z0-9_.+-]" _ target "${arg_NAME}.update")
  set(results "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.results")
  file(MAKE_DIRECTORY "${results}")
  add_test(NAME "${arg_NAME}.golden"
    COMMAND ${CMAKE_COMMAND} "-DGOLDEN=${golden}" "-DBUILD=${CMAKE_BINARY_DIR}" -DTARGET=${target}
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RegressionGolden.cmake")
  add_test(NAME "${arg_NAME}.capture"
    COMMAND ${capture} -o "${results}/capture" -- ${arg_COMMAND}
    WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
  add_test(NAME "${arg_NAME}"
    COMMAND $<TARGET_FILE:clcapture::cldiff> "${golden}" "${results}/capture"
      --junit "${results}/junit.xml" --html "${results}/report.html" ${arg_DIFF_OPTIONS})
  set_tests_properties("${arg_NAME}.golden" "${arg_NAME}.capture"
    PROPERTIES FIXTURES_SETUP "${arg_NAME}.capture")
  set_tests_properties("${arg_NAME}" PROPERTIES FIXTURES_REQUIRED "${arg_NAME}.capture")
  if(DEFINED arg_MAX_SLOWDOWN)
    set_tests_properties("${arg_NAME}.capture" PROPERTIES RUN_SERIAL ON)
  endif()

  # The golden changes only once the command has succeeded.
  get_filename_component(parent "${golden}" DIRECTORY)
  add_custom_target(${target}
    COMMAND ${capture} -o "${results}/update" -- ${arg_COMMAND}
    COMMAND ${CMAKE_COMMAND} -E make_directory "${parent}"
    COMMAND $<TARGET_FILE:clcapture::clinspect> trim "${results}/update" --golden --update
      -o "${golden}" ${arg_TRIM}
    WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}"
    COMMENT "Recording ${golden}" VERBATIM)
  if(NOT EXISTS "${golden}")
    message(STATUS "${arg_NAME} has no golden capture yet: build the target ${target}")
  endif()
endfunction()
