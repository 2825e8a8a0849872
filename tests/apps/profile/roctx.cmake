target_link_libraries(${app} PRIVATE app_profile_libroctx)
