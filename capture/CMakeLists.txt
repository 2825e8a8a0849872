# libclcapture.so holds every C file under this folder, except in folders that have a CMakeLists.txt
# of their own. It exports the symbols that the folders' exports.txt files list.

# A library that lives in someone else's process shares no symbol with it, and is never unloaded.
set(clc_guest_link_options LINKER:--exclude-libs,ALL LINKER:-z,nodelete LINKER:--gc-sections)
if(NOT CLC_SANITIZE)
  list(APPEND clc_guest_link_options LINKER:-z,defs)
endif()

clc_glob_sources(sources)
file(GLOB fragments CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt */*/*/CMakeLists.txt)
list(TRANSFORM fragments REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE folders)
foreach(folder ${folders})
  file(GLOB_RECURSE own_sources ${folder}/*.c)
  list(REMOVE_ITEM sources ${own_sources} "")
endforeach()

file(GLOB_RECURSE export_lists CONFIGURE_DEPENDS exports.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${export_lists})
set(exports "")
foreach(list ${export_lists})
  file(STRINGS ${list} names)
  list(APPEND exports ${names})
endforeach()
set(script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${script} CONTENT "{ global: @exports@; local: *; };\n" @ONLY)

# The engine, which the unit tests link too.
file(GLOB_RECURSE engine CONFIGURE_DEPENDS core/*.c calls/*.c memory/*.c launch/*.c)
list(REMOVE_ITEM sources ${engine})
add_library(clc_engine OBJECT ${engine})
set_target_properties(clc_engine PROPERTIES C_VISIBILITY_PRESET hidden)
clc_offer_headers(clc_engine PUBLIC capture)
target_link_libraries(clc_engine PUBLIC clc_format clc::ffi ${CMAKE_DL_LIBS})

add_library(clc_capture SHARED ${sources})
set_target_properties(clc_capture PROPERTIES
  OUTPUT_NAME clcapture
  LIBRARY_OUTPUT_DIRECTORY ${CLC_LIB_DIR}
  C_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${script})
target_link_libraries(clc_capture PRIVATE clc_engine)
target_link_options(clc_capture PRIVATE ${clc_guest_link_options} LINKER:--version-script=${script})

foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()

# A call passes through a dozen small functions in as many files.
if(NOT CLC_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(clc_engine PUBLIC -flto -fno-plt)
  target_link_options(clc_engine PUBLIC -flto=auto)
endif()
