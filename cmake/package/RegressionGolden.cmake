# Run by CTest before a comparison: says how to record the golden capture GOLDEN where it is missing.
if(CMAKE_SCRIPT_MODE_FILE AND NOT EXISTS "${GOLDEN}/manifest.yaml")
  message(FATAL_ERROR "There is no golden capture in ${GOLDEN}. Record it with:\n"
    "  cmake --build \"${BUILD}\" --target ${TARGET}")
endif()
