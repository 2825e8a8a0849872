# The page is one file, so its modules become one, in an order in which each follows those that it
# imports.
set(folder ${CMAKE_CURRENT_LIST_DIR}/page)
set(script "")
foreach(module data words dom place table steering commands source scalars cells raster plot
               captions viewer writers launch timeline statistics run findings main)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${module}.js)
  file(READ ${folder}/${module}.js text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(APPEND script "${text}\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/page.js.new "${script}")
configure_file(${CMAKE_CURRENT_BINARY_DIR}/page.js.new page.js COPYONLY)

clc_embed(clc_tools clc_page_script ${CMAKE_CURRENT_BINARY_DIR}/page.js)
clc_embed(clc_tools clc_page_style ${folder}/style.css)
clc_embed(clc_tools clc_page_body ${folder}/body.html)
target_link_libraries(clc_tools PRIVATE clc::zlib)
