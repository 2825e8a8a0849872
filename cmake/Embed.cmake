# Compiles a file into a target, as `const char SYMBOL[]`, which ends with a NUL.
include_guard(GLOBAL)

function(clc_embed target symbol file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "const char @symbol@[] = {@bytes@ 0};\n" @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
