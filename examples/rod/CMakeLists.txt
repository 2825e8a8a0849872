add_executable(rod rod.c)
target_link_libraries(rod PRIVATE ${CMAKE_DL_LIBS})
