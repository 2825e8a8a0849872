# libclcapture-python.so, and beside it the agent that it starts.
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/capture/host/python/agent/*.py)
list(TRANSFORM scripts REPLACE ".*/" ${CLC_LIB_DIR}/agent/ OUTPUT_VARIABLE copies)
add_custom_command(OUTPUT ${copies} DEPENDS ${scripts}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${CLC_LIB_DIR}/agent
  COMMAND ${CMAKE_COMMAND} -E copy ${scripts} ${CLC_LIB_DIR}/agent)
clc_preload(python start.c torch.c ${copies})
