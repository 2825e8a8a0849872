foreach(file body.html layout.css data.js table.js timeline.js launch.js main.js)
  string(MAKE_C_IDENTIFIER report_${file} symbol)
  clc_embed(clinspect ${symbol} ${CMAKE_CURRENT_LIST_DIR}/page/${file})
endforeach()
