# find_package(clcapture): the libraries clcapture::reader, ::markers and ::tracer, the commands
# clcapture::clcapture, ::clreplay, ::cldiff and ::clinspect, and the functions in package/.
include(${CMAKE_CURRENT_LIST_DIR}/clcapture-targets.cmake)
file(GLOB clcapture_modules ${CMAKE_CURRENT_LIST_DIR}/package/*.cmake)
foreach(clcapture_module ${clcapture_modules})
  include(${clcapture_module})
endforeach()
