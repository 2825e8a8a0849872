include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS common/*.c)
add_library(clc_tools STATIC ${common_sources})
clc_offer_headers(clc_tools PUBLIC tools)
target_link_libraries(clc_tools PUBLIC clc_analysis)
include(common/report/page.cmake)

# Every folder with a main.c is a command. A *.cmake file anywhere in that folder is included after
# the command's target, which has the folder's name, has been defined.
file(GLOB mains CONFIGURE_DEPENDS */main.c)
set(commands "")
foreach(main ${mains})
  get_filename_component(folder ${main} DIRECTORY)
  get_filename_component(command ${folder} NAME)
  list(APPEND commands ${command})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_executable(${command} ${sources})
  set_target_properties(${command} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLC_BIN_DIR})
  target_link_libraries(${command} PRIVATE clc_tools)

  file(GLOB_RECURSE fragments CONFIGURE_DEPENDS ${folder}/*.cmake)
  foreach(fragment ${fragments})
    include(${fragment})
  endforeach()
endforeach()

target_link_libraries(clreplay PRIVATE clc_replay)

# Each command prints its own man page and completions, from its option tables.
function(clc_describe command format path)
  set(output ${PROJECT_BINARY_DIR}/share/${path})
  get_filename_component(folder ${output} DIRECTORY)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${command} --describe=${format} > ${output}
    DEPENDS ${command}
    VERBATIM)
  set(descriptions ${descriptions} ${output} PARENT_SCOPE)
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(descriptions "")
  foreach(command ${commands})
    clc_describe(${command} man man/man1/${command}.1)
    clc_describe(${command} bash bash-completion/completions/${command})
    clc_describe(${command} zsh zsh/site-functions/_${command})
  endforeach()
  add_custom_target(clc_manual ALL DEPENDS ${descriptions})
endif()
