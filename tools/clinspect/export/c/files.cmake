# The files that every exported program gets as they are.
foreach(name data support images svm programs driver gpu)
  clc_embed(clinspect exported_${name} ${CMAKE_CURRENT_LIST_DIR}/files/${name}.h)
endforeach()
clc_embed(clinspect exported_project ${CMAKE_CURRENT_LIST_DIR}/files/project.txt)
