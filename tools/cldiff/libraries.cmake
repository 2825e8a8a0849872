target_link_libraries(cldiff PRIVATE clc_data)
