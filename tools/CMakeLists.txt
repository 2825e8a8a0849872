file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS common/*.c)
add_library(clc_tools STATIC ${common_sources})
target_link_libraries(clc_tools PUBLIC clc_format $<TARGET_NAME_IF_EXISTS:clc_data>)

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

# The other commands work on a machine that has no OpenCL.
if(TARGET clreplay)
  target_link_libraries(clreplay PRIVATE clc_replay clc::opencl)
endif()
